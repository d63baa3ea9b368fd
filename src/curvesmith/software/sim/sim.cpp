// Drives the model that Verilator makes of the core. The wiring header knows its pins and its bus.
#include "curvesmith_sim.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <exception>
#include <memory>
#include <random>

#include "curvesmith_sim_wiring.h"

namespace {

constexpr int STALL_LIMIT = 1000;  // clocks, after which a transfer has failed

}  // namespace

struct curvesmith_sim {
    VerilatedContext context;
    std::unique_ptr<Top> top;
    curvesmith_sim_counts counts{};
    std::mt19937 entropy;
    void (*hook)(curvesmith_sim *, void *) = nullptr;
    void *hook_context = nullptr;

    // A clock comes in two halves. Between them, the outputs are what the edge will sample.
    void settle() {
        drive_entropy(*top, entropy);  // first, so that a hook can play another generator
        if (hook) hook(this, hook_context);
        top->clk = 0;
        top->eval();
    }

    void edge() {
        top->clk = 1;
        top->eval();
        counts.cycles++;
    }

    // Returns what was read, or 0 after a bus error.
    uint32_t transfer(bool write, uint32_t offset, uint32_t value) {
        uint32_t data = 0;
        bool failed = offset >> CURVESMITH_ADDRESS_BITS != 0;
        if (!failed) {
            drive_payload(*top, write, offset, value);
            for (const Phase &phase : phases(write)) {
                phase.drive(*top);
                settle();
                for (int stalls = 0; !phase.ends(*top) && stalls < STALL_LIMIT; stalls++) {
                    edge();
                    settle();
                }
                const bool hung = !phase.ends(*top);
                failed = hung || has_error(*top);  // the last phase decides
                data = read_data(*top);
                edge();
                if (hung) break;
            }
            drive_idle(*top);
        }
        counts.bus_errors += failed;
        return failed ? 0 : data;
    }
};

namespace {

// Returns the 32 bits of a pin that `word` picks. They have no data if there are none.
Pin find_word(Top &top, const char *name, unsigned word) {
    for (Pin pin : other_pins(top)) {
        if (!name || std::strcmp(pin.name, name) != 0 || word > (pin.bits - 1) / 32) continue;
        pin.data = static_cast<uint8_t *>(pin.data) + 4 * word;  // on a little-endian PC
        pin.bits = std::min(32u, pin.bits - 32 * word);
        return pin;
    }
    return Pin{};
}

int random_bytes(void *, uint8_t *bytes, size_t size) try {
    std::random_device source;
    for (size_t i = 0; i < size; i++) bytes[i] = static_cast<uint8_t>(source());
    return 0;
} catch (const std::exception &) {
    return -1;
}

}  // namespace

curvesmith_sim *curvesmith_sim_create(uint32_t seed) try {
    auto sim = std::make_unique<curvesmith_sim>();
    sim->entropy.seed(seed);
    sim->context.threads(1);
    sim->context.randReset(2);
    sim->context.randSeed(static_cast<int>(seed % INT_MAX) + 1);  // 0 would ask for any seed
    sim->top = std::make_unique<Top>(&sim->context);
    for (const Pin &pin : other_pins(*sim->top))
        if (pin.is_input) std::memset(pin.data, 0, pin.bytes);
    drive_payload(*sim->top, false, 0, 0);
    drive_idle(*sim->top);
    curvesmith_sim_reset(sim.get());
    curvesmith_sim_clear_counts(sim.get());
    return sim.release();
} catch (const std::exception &) {
    return nullptr;
}

void curvesmith_sim_destroy(curvesmith_sim *sim) {
    if (!sim) return;
    Verilated::threadContextp(&sim->context);  // a model leaves the current context, not its own
    sim->top->final();
    delete sim;
}

curvesmith_device curvesmith_sim_device(curvesmith_sim *sim) {
    curvesmith_device device{};
    device.read = curvesmith_sim_read;
    device.write = curvesmith_sim_write;
    device.random = random_bytes;
    device.context = sim;
    return device;
}

uint32_t curvesmith_sim_read(void *context, uint32_t offset) {
    auto *sim = static_cast<curvesmith_sim *>(context);
    sim->counts.reads++;
    return sim->transfer(false, offset, 0);
}

void curvesmith_sim_write(void *context, uint32_t offset, uint32_t value) {
    auto *sim = static_cast<curvesmith_sim *>(context);
    sim->counts.writes++;
    if (offset == CURVESMITH_REG_COMMAND) {
        sim->counts.commands++;
        // A key command has its slot above its code.
        if (CURVESMITH_KEY_SLOTS || value <= UINT8_MAX) sim->counts.by_code[value & UINT8_MAX]++;
    }
    sim->transfer(true, offset, value);
}

void curvesmith_sim_tick(curvesmith_sim *sim, uint64_t cycles) {
    for (; cycles > 0; cycles--) {
        sim->settle();
        sim->edge();
    }
}

void curvesmith_sim_reset(curvesmith_sim *sim) {
    drive_reset(*sim->top, true);
    curvesmith_sim_tick(sim, 1);
    drive_reset(*sim->top, false);
}

int curvesmith_sim_set_pin(curvesmith_sim *sim, const char *name, unsigned word, uint32_t value) {
    const Pin pin = find_word(*sim->top, name, word);
    if (!pin.data || !pin.is_input || uint64_t{value} >> pin.bits) return -1;
    std::memcpy(pin.data, &value, (pin.bits + 7) / 8);
    return 0;
}

int curvesmith_sim_get_pin(curvesmith_sim *sim, const char *name, unsigned word, uint32_t *value) {
    const Pin pin = find_word(*sim->top, name, word);
    if (!pin.data || !value) return -1;
    sim->top->eval();
    *value = 0;
    std::memcpy(value, pin.data, (pin.bits + 7) / 8);
    return 0;
}

void curvesmith_sim_on_clock(curvesmith_sim *sim, void (*hook)(curvesmith_sim *, void *context),
                             void *context) {
    sim->hook = hook;
    sim->hook_context = context;
}

const curvesmith_sim_counts *curvesmith_sim_get_counts(const curvesmith_sim *sim) {
    return &sim->counts;
}

void curvesmith_sim_clear_counts(curvesmith_sim *sim) { sim->counts = {}; }
