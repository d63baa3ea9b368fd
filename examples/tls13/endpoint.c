/* One TLS 1.3 connection on loopback, in which both ends show a certificate. The client sends a
 * line and prints the answer; the server prints a line and sends it back.
 *
 * Nothing here but cores.h knows of the cores: Mbed TLS reaches them through PSA.
 */
#define _POSIX_C_SOURCE 200112L

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "cores.h"
#include "mbedtls/error.h"
#include "mbedtls/net_sockets.h"
#include "mbedtls/platform_util.h"
#include "mbedtls/psa_util.h"
#include "mbedtls/ssl.h"

#define ADDRESS "127.0.0.1"
#define SERVER_NAME "localhost"
#define TIMEOUT_MS 60000

static const struct {
    const char *name;
    uint16_t list[2]; /* ending in 0 */
} groups[] = {
    {"X25519", {MBEDTLS_SSL_IANA_TLS_GROUP_X25519}},
    {"P-256", {MBEDTLS_SSL_IANA_TLS_GROUP_SECP256R1}},
    {"P-384", {MBEDTLS_SSL_IANA_TLS_GROUP_SECP384R1}},
};

static const uint16_t *group_named(const char *name)
{
    for (size_t index = 0; index < sizeof groups / sizeof *groups; index++)
        if (!strcmp(name, groups[index].name))
            return groups[index].list;
    return NULL;
}

/* Stop at a negative result. */
static int check(int result, const char *step)
{
    char cause[200];
    if (result >= 0)
        return result;
    mbedtls_strerror(result, cause, sizeof cause);
    fprintf(stderr, "error: %s: %s (%d)\n", step, cause, result);
    exit(1);
}

/* Leave the private key in a core's slot, and nowhere else in this program. A product would
 * generate it there, and have its public half certified. */
static void move_to_slot(mbedtls_pk_context *key)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    uint8_t secret[PSA_EXPORT_KEY_PAIR_MAX_SIZE];
    size_t size;
    psa_key_id_t copy, slot;

    check(mbedtls_pk_get_psa_attributes(key, PSA_KEY_USAGE_SIGN_HASH, &attributes), "the key");
    check(mbedtls_pk_import_into_psa(key, &attributes, &copy), "the key");
    check(psa_export_key(copy, secret, sizeof secret, &size), "the key");
    check(psa_destroy_key(copy), "the key");
    mbedtls_pk_free(key);

    psa_set_key_lifetime(&attributes, cores_key_slot());
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_HASH);
    psa_set_key_algorithm(&attributes, PSA_ALG_ECDSA(PSA_ALG_ANY_HASH));
    const psa_status_t status = psa_import_key(&attributes, secret, size, &slot);
    mbedtls_platform_zeroize(secret, sizeof secret);
    check(status, "the slot, which takes a P-256 key");
    mbedtls_pk_init(key);
    check(mbedtls_pk_setup_opaque(key, slot), "the key");
}

static void accept_one(mbedtls_net_context *connection, const char *port)
{
    mbedtls_net_context listener;
    struct sockaddr_in bound;
    socklen_t size = sizeof bound;

    mbedtls_net_init(&listener);
    check(mbedtls_net_bind(&listener, ADDRESS, port, MBEDTLS_NET_PROTO_TCP), "bind");
    check(getsockname(listener.fd, (struct sockaddr *)&bound, &size), "getsockname");
    printf("listening on " ADDRESS ":%u\n", (unsigned)ntohs(bound.sin_port));
    fflush(stdout);
    check(mbedtls_net_accept(&listener, connection, NULL, 0, NULL), "accept");
    mbedtls_net_free(&listener);
}

static void send_line(mbedtls_ssl_context *tls, const char *line)
{
    while (*line)
        line += check(mbedtls_ssl_write(tls, (const unsigned char *)line, strlen(line)), "write");
}

/* Read to the end of a line, of the stream, or of the buffer. */
static void receive_line(mbedtls_ssl_context *tls, char *line, size_t capacity)
{
    size_t length = 0;
    while (length + 1 < capacity && (!length || line[length - 1] != '\n')) {
        const int result = mbedtls_ssl_read(tls, (unsigned char *)line + length, 1);
        if (result == MBEDTLS_ERR_SSL_WANT_READ) /* a session ticket, which is not kept */
            continue;
        if (!check(result, "read"))
            break;
        length++;
    }
    line[length] = '\0';
    printf("received %s", line);
}

int main(int count, char **arguments)
{
    const int uses_slot = count == 8 && !strcmp(arguments[7], "--slot");
    const int is_server = count == 7 + uses_slot && !strcmp(arguments[1], "server");
    const int is_client = count == 7 + uses_slot && !strcmp(arguments[1], "client");
    if (!(is_server || is_client) || !group_named(arguments[3])) {
        fputs("usage: endpoint client|server PORT X25519|P-256|P-384 CA CERTIFICATE KEY [--slot]\n",
              stderr);
        return 2;
    }
    const char *const port = arguments[2];
    mbedtls_x509_crt authority, certificate;
    mbedtls_pk_context key;
    mbedtls_ssl_config config;
    mbedtls_ssl_context tls;
    mbedtls_net_context connection;
    char line[256];

    check(cores_attach(), "attaching the cores");
    check(psa_crypto_init(), "starting PSA");

    mbedtls_x509_crt_init(&authority);
    mbedtls_x509_crt_init(&certificate);
    mbedtls_pk_init(&key);
    check(mbedtls_x509_crt_parse_file(&authority, arguments[4]), arguments[4]);
    check(mbedtls_x509_crt_parse_file(&certificate, arguments[5]), arguments[5]);
    check(mbedtls_pk_parse_keyfile(&key, arguments[6], NULL, mbedtls_psa_get_random, NULL),
          arguments[6]);
    if (uses_slot)
        move_to_slot(&key);

    mbedtls_ssl_config_init(&config);
    check(mbedtls_ssl_config_defaults(&config,
                                      is_server ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT,
                                      MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT),
          "configuring");
    mbedtls_ssl_conf_rng(&config, mbedtls_psa_get_random, NULL);
    mbedtls_ssl_conf_groups(&config, group_named(arguments[3]));
    mbedtls_ssl_conf_read_timeout(&config, TIMEOUT_MS);
    mbedtls_ssl_conf_authmode(&config, MBEDTLS_SSL_VERIFY_REQUIRED);
    mbedtls_ssl_conf_ca_chain(&config, &authority, NULL);
    check(mbedtls_ssl_conf_own_cert(&config, &certificate, &key), "configuring");

    mbedtls_ssl_init(&tls);
    mbedtls_net_init(&connection);
    check(mbedtls_ssl_setup(&tls, &config), "configuring");
    if (is_server) {
        accept_one(&connection, port);
    } else {
        check(mbedtls_ssl_set_hostname(&tls, SERVER_NAME), "configuring");
        check(mbedtls_net_connect(&connection, ADDRESS, port, MBEDTLS_NET_PROTO_TCP), "connect");
    }
    mbedtls_ssl_set_bio(&tls, &connection, mbedtls_net_send, NULL, mbedtls_net_recv_timeout);

    cores_clear_counts();
    check(mbedtls_ssl_handshake(&tls), "handshake");
    printf("%s with %s\n", mbedtls_ssl_get_version(&tls), mbedtls_ssl_get_ciphersuite(&tls));
    cores_print_counts();

    if (is_client)
        send_line(&tls, "hello\n");
    receive_line(&tls, line, sizeof line);
    if (is_server)
        send_line(&tls, line);

    mbedtls_ssl_close_notify(&tls);
    mbedtls_net_free(&connection);
    mbedtls_ssl_free(&tls);
    mbedtls_ssl_config_free(&config);
    mbedtls_pk_free(&key);
    mbedtls_x509_crt_free(&certificate);
    mbedtls_x509_crt_free(&authority);
    mbedtls_psa_crypto_free();
    return 0;
}
