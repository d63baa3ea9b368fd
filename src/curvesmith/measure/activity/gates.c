/* A simulator of a netlist with one clock. Bit i of every word belongs to run i.
 *
 * It settles each cycle with no delays. If it is given delays, it then goes through the cycle
 * again for run 0 alone, to find the toggles that cancel before the cycle ends: the glitches.
 *
 * The netlist is data, so this file is compiled once for each cell library: functions.h has a
 * line FUNCTION(number, inputs, expression) for each Boolean function among its cells.
 * The value of a clock net says whether it pulses at the end of the cycle.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "sums.h"

#define MOST_INPUTS 32 /* of one gate; gates.py checks it */
#define NO_FUNCTION -1 /* of a batch of inputs and flip-flops */
#define HIGH 1         /* the signal of the constant */

/* A few consecutive signals: inputs and flip-flops, or gates with one function. */
typedef struct {
    int32_t function, first, count;
    int32_t first_operand;
    int32_t first_source, sources; /* the batches that its operands are in */
} Batch;

/* Signals are numbered: constants and inputs, flip-flops, then gates in order of evaluation. */
typedef struct {
    int32_t signals, first_flop, flops, batches, clocks, pc_bits, done, timed;
    const Batch *batch;
    const int32_t *source;
    const int32_t *operand; /* the gates' inputs, one after another */
    const int32_t *flop;    /* for each flip-flop: next state, clock */
    const int32_t *clock;   /* for each clock net: its signal, its batch */
    const int32_t *pc;      /* and then any watched nets, least significant bit first */
    const float *weight;    /* by signal: pJ for a toggle */
    const int64_t *delay;   /* by signal, if timed: to fall, to rise. 0 for a clock */
    word *value, *previous; /* between cycles, a gate has the same value in both */
    uint64_t *toggles;      /* by signal, over the lanes that are not done */
    uint64_t *glitches;     /* by signal: run 0's further toggles */
    int32_t *first_edge;    /* scratch: where each signal's edges begin, and then where they end */
    uint8_t *moved;         /* scratch, by batch: whether `value` differs from `previous` */
} Circuit;

/* The times at which signals toggle in one cycle of run 0, signal after signal. */
typedef struct {
    int64_t *time;
    int32_t count, room;
} Edges;

static int has_moved_source(const Circuit *c, const Batch *batch)
{
    for (int32_t i = 0; i < batch->sources; i++)
        if (c->moved[c->source[batch->first_source + i]])
            return 1;
    return 0;
}

/* Most of a core rests in any one cycle, so only batches whose inputs have moved are evaluated. */
static void settle(const Circuit *c)
{
    word *value = c->value;
    int is_first_cycle = !c->previous[HIGH];

    for (int32_t b = 0; b < c->batches; b++) {
        const Batch *batch = c->batch + b;
        const int32_t *in = c->operand + batch->first_operand;
        const word *old = c->previous + batch->first;
        word *out = value + batch->first, difference = 0;
        int32_t count = batch->count;

        if (batch->function == NO_FUNCTION)
            for (int32_t i = 0; i < count; i++)
                difference |= out[i] ^ old[i];
        else if (is_first_cycle || has_moved_source(c, batch))
            switch (batch->function) {
#define IN(i) value[in[i]]
#define FUNCTION(number, inputs, expression)              \
    case number:                                          \
        for (int32_t i = 0; i < count; i++, in += inputs) \
            difference |= (out[i] = expression) ^ old[i]; \
        break;
#include "functions.h"
#undef FUNCTION
#undef IN
            }
        c->moved[b] = difference != 0;
    }
}

static int count_inputs(int32_t function)
{
    switch (function) {
#define FUNCTION(number, inputs, expression) \
    case number:                             \
        return inputs;
#include "functions.h"
#undef FUNCTION
    }
    return 0;
}

static word evaluate(int32_t function, const word *level)
{
    switch (function) {
#define IN(i) level[i]
#define FUNCTION(number, inputs, expression) \
    case number:                             \
        return (expression) & 1;
#include "functions.h"
    }
    return 0;
}

static int make_room(Edges *edges, int32_t more)
{
    if (edges->count + more <= edges->room)
        return 1;
    if (edges->count + more > INT32_MAX / 4)
        return 0;
    int32_t room = 2 * (edges->count + more);
    int64_t *time = realloc(edges->time, room * sizeof *time);
    if (!time)
        return 0;
    edges->time = time;
    edges->room = room;
    return 1;
}

/* Add a gate's edges, given its inputs'. The delays are inertial, as those of Verilog's `assign`:
 * an edge that is still on its way is dropped if the inputs change their mind. */
static void follow(const Circuit *c, Edges *edges, int32_t function, int inputs,
                   const int32_t *in, int32_t out)
{
    int64_t *time = edges->time;
    int32_t next[MOST_INPUTS], first = edges->count;
    word level[MOST_INPUTS], heading_for = c->previous[out] & 1;

    for (int i = 0; i < inputs; i++) {
        next[i] = c->first_edge[in[i]];
        level[i] = c->previous[in[i]] & 1;
    }
    for (;;) {
        int64_t now = INT64_MAX;
        for (int i = 0; i < inputs; i++)
            if (next[i] < c->first_edge[in[i] + 1] && time[next[i]] < now)
                now = time[next[i]];
        if (now == INT64_MAX)
            return;
        for (int i = 0; i < inputs; i++)
            if (next[i] < c->first_edge[in[i] + 1] && time[next[i]] == now) {
                next[i]++;
                level[i] ^= 1;
            }
        if (evaluate(function, level) == heading_for)
            continue;
        heading_for ^= 1;
        if (edges->count > first && time[edges->count - 1] > now)
            edges->count--;
        else
            time[edges->count++] = now + c->delay[2 * out + heading_for];
    }
}

/* Count run 0's glitches in this cycle, and add their energy. Return 0 if memory runs out. */
static int find_glitches(const Circuit *c, Edges *edges, float *energy)
{
    int32_t signal = 0, *first_edge = c->first_edge;
    const int32_t *in = c->operand;

    edges->count = 0;
    if (!make_room(edges, c->signals))
        return 0;
    for (; signal < c->first_flop + c->flops; signal++) {
        first_edge[signal] = edges->count;
        if ((c->value[signal] ^ c->previous[signal]) & 1)
            edges->time[edges->count++] = 0;
    }
    for (int32_t b = 0; b < c->batches; b++) {
        int32_t function = c->batch[b].function;
        if (function == NO_FUNCTION)
            continue;
        int inputs = count_inputs(function);
        for (int32_t left = c->batch[b].count; left; left--, signal++, in += inputs) {
            int32_t causes = 0;
            first_edge[signal] = edges->count;
            for (int i = 0; i < inputs; i++)
                causes += first_edge[in[i] + 1] - first_edge[in[i]];
            if (!causes || !c->delay[2 * signal])
                continue;
            if (!make_room(edges, causes))
                return 0;
            follow(c, edges, function, inputs, in, signal);
            int32_t cancelled = (edges->count - first_edge[signal]) & ~1;
            c->glitches[signal] += cancelled;
            *energy += cancelled * c->weight[signal];
        }
    }
    return 1;
}

static void clock_edge(const Circuit *c)
{
    const word *old = c->previous;
    word *state = c->value + c->first_flop;

    for (int32_t f = 0; f < c->flops; f++)
        state[f] ^= (state[f] ^ old[c->flop[2 * f]]) & old[c->flop[2 * f + 1]];
}

/* Add up what changed since the last cycle, and bring `previous` up to date.
 * A clock's toggles count its pulses. */
static void account(const Circuit *c, word running, float energy[LANES])
{
    AddToggles *add_toggles = fastest_add_toggles();

    /* The pulse that began this cycle was decided in the last one. */
    for (int32_t i = 0; i < c->clocks; i++) {
        c->previous[c->clock[2 * i]] ^= c->value[c->clock[2 * i]];
        c->moved[c->clock[2 * i + 1]] = 1;
    }
    memset(energy, 0, LANES * sizeof *energy);
    for (int32_t b = 0; b < c->batches; b++) {
        int32_t first = c->batch[b].first;
        if (c->moved[b])
            add_toggles(c->batch[b].count, c->value + first, c->previous + first,
                        c->weight + first, running, c->toggles + first, energy);
    }
}

/* Run one cycle on the present inputs, and measure nothing. */
void gates_step(const Circuit *c)
{
    settle(c);
    memcpy(c->previous, c->value, c->signals * sizeof(word));
    clock_edge(c);
}

/* Run until every lane is done, or for `limit` cycles, and return how many that was, or -1 if
 * memory runs out. Each cycle gives a row of `energy`, of `pc` and of `running`. If the circuit is
 * timed, only run 0 counts as running. */
int32_t gates_record(const Circuit *c, int32_t limit, float (*energy)[LANES],
                     word (*pc)[LANES], word *running)
{
    Edges edges = {0};
    int32_t cycle;

    for (cycle = 0; cycle < limit; cycle++) {
        settle(c);
        if (!~c->value[c->done]) {
            int32_t gate = c->first_flop + c->flops; /* this cycle does not run, so undo it */
            memcpy(c->value + gate, c->previous + gate, (c->signals - gate) * sizeof(word));
            break;
        }
        running[cycle] = ~c->value[c->done] & (c->timed ? 1 : ~(word)0);
        float glitches = 0;
        if (c->timed && running[cycle] && !find_glitches(c, &edges, &glitches)) {
            cycle = -1;
            break;
        }
        account(c, running[cycle], energy[cycle]);
        energy[cycle][0] += glitches;
        memset(pc[cycle], 0, sizeof pc[cycle]);
        for (int32_t bit = 0; bit < c->pc_bits; bit++)
            for (word lanes = c->value[c->pc[bit]]; lanes; lanes &= lanes - 1)
                pc[cycle][__builtin_ctzll(lanes)] |= (word)1 << bit;
        clock_edge(c);
    }
    free(edges.time);
    return cycle;
}
