/* Runs an ELF file under Unicorn, with its PORT on standard input and output, and traces it.
 *
 *   unicorn_cpu CPU FILE [ADDRESS:COUNT]...
 *
 * Standard error gets a line for each block of code that ran: its address, and a hash of the
 * addresses that it read, wrote and went on to, in order. Two runs with the same lines took one
 * path and one list of addresses. At each ADDRESS, that routine's COUNT arguments are hashed too.
 */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum { RAM_BYTES = 1 << 20, MOST_BLOCKS = 1 << 30 };

static uint64_t hashes[RAM_BYTES / 2];
static uint8_t argument_counts[RAM_BYTES / 2];
static uint32_t block, blocks;
static int first_argument;

static void require(int holds, const char *problem)
{
    if (!holds) {
        fprintf(stderr, "%s, in the block at %#x\n", problem, block);
        exit(1);
    }
}

static void check(uc_err error)
{
    require(error == UC_ERR_OK, uc_strerror(error));
}

static void note(uint64_t value)
{
    const uint64_t mixed = (hashes[block / 2] + value + 1) * 0x9e3779b97f4a7c15u;
    hashes[block / 2] = mixed ^ mixed >> 32;
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *data)
{
    require(++blocks < MOST_BLOCKS, "the program does not end");
    note(address);
    block = (uint32_t)address;
    for (int index = 0; index < argument_counts[block / 2]; index++) {
        uint64_t value = 0;
        check(uc_reg_read(engine, first_argument + index, &value));
        note(value);
    }
}

/* To call a hook from inside an IT block, Unicorn stores that block's state, and never clears it.
 * The first instructions after the next branch would then be taken as conditional. */
static void forget_it_block(uc_engine *engine)
{
    const uint32_t it_bits = 0x0600fc00;
    uint32_t status;

    check(uc_reg_read(engine, UC_ARM_REG_CPSR, &status));
    if (status & it_bits) {
        status &= ~it_bits;
        check(uc_reg_write(engine, UC_ARM_REG_CPSR, &status));
    }
}

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                      int64_t value, void *data)
{
    note(address | (uint64_t)type << 32);
    if (first_argument == UC_ARM_REG_R0)
        forget_it_block(engine);
}

static uint64_t on_port_read(uc_engine *engine, uint64_t offset, unsigned size, void *data)
{
    const int byte = getchar();
    require(byte != EOF, "the input has run out");
    return (uint64_t)byte;
}

static void on_port_write(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value,
                          void *data)
{
    if (offset)
        uc_emu_stop(engine);
    else
        putchar((int)value);
}

/* Return the entry point. */
static uint32_t load(uc_engine *engine, const char *path)
{
    static union { Elf32_Ehdr header; uint8_t bytes[RAM_BYTES]; } elf;
    FILE *file = fopen(path, "rb");
    require(file && fread(&elf, 1, sizeof elf, file) && feof(file), "cannot read the program");
    const Elf32_Phdr *segment = (const Elf32_Phdr *)(elf.bytes + elf.header.e_phoff);
    for (int left = elf.header.e_phnum; left; left--, segment++)
        if (segment->p_type == PT_LOAD)
            check(uc_mem_write(engine, segment->p_vaddr, elf.bytes + segment->p_offset,
                               segment->p_filesz));
    return elf.header.e_entry;
}

int main(int count, char **arguments)
{
    const int is_arm = !strncmp(arguments[1], "cortex", 6);
    const uint64_t stack = RAM_BYTES;
    uc_engine *engine;
    uc_hook hook;

    for (int index = 3; index < count; index++) {
        char *colon;
        const unsigned long address = strtoul(arguments[index], &colon, 0);
        argument_counts[address / 2] = (uint8_t)atoi(colon + 1);
    }
    if (is_arm) {
        const int is_m0 = !strcmp(arguments[1], "cortex-m0");
        check(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
        check(uc_ctl_set_cpu_model(engine, is_m0 ? UC_CPU_ARM_CORTEX_M0 : UC_CPU_ARM_CORTEX_M4));
    } else {
        check(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &engine));
    }
    first_argument = is_arm ? UC_ARM_REG_R0 : UC_RISCV_REG_A0;
    check(uc_mem_map(engine, 0, RAM_BYTES, UC_PROT_ALL));
    check(uc_mmio_map(engine, PORT, 0x1000, on_port_read, NULL, on_port_write, NULL));
    check(uc_reg_write(engine, is_arm ? UC_ARM_REG_SP : UC_RISCV_REG_SP, &stack));
    check(uc_hook_add(engine, &hook, UC_HOOK_BLOCK, on_block, NULL, 1, 0));
    check(uc_hook_add(engine, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0));
    check(uc_emu_start(engine, load(engine, arguments[2]), 0, 0, 0));

    for (uint32_t address = 0; address < RAM_BYTES; address += 2)
        if (hashes[address / 2])
            fprintf(stderr, "%u %llx\n", address, (unsigned long long)hashes[address / 2]);
    return 0;
}
