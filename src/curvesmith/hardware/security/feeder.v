// Stands in front of the host port, and fills the slots that the CPU may not choose: with random
// bits from the entropy port, and with keys from key_store.v.
//
// It takes a command in the core's place, and follows that command's steps. Each step fills one
// slot, a word in every cycle in which no answer to the CPU is due. The last step gives the core its
// command. Until then STATUS shows busy, and the CPU can do only what a busy core allows. If a step
// fails, the core is told to abort, which makes it forget its operands, and STATUS gives the reason.
//
// A new key goes to the store and to the scalar's slot together. Its slot stays empty until the core
// has computed the public key, so a key is committed whole or not at all.
module curvesmith_feeder #(
    parameter                        ADDRESS_BITS = 10,
    parameter                        LANE_BITS    = 3,
    parameter                        TIMEOUT      = 65536,  // cycles, for all of a command's steps
    parameter                        OPERATIONS   = 1,
    parameter                        STEP_COUNT   = 2,
    // Step 0 is not used. From the top, a step has its source (4 bits), whether it writes the core
    // and the store and which share it is (4), its slot's page or its command (8), and its last lane (8).
    parameter [24*STEP_COUNT-1:0]    STEPS        = 0,
    // The first step of each operation and then of each key command, or 0 if the core takes it alone.
    parameter [8*(OPERATIONS+7)-1:0] ENTRIES      = 0,
    parameter                        KEYS         = 0,
    parameter                        SHARES       = 1,
    parameter                        ORDER_BITS   = 256,
    parameter [ORDER_BITS-1:0]       ORDER        = 0
) (
    input  wire                         clk,
    input  wire                         rst,
    input  wire                         zeroize,
    // The host
    input  wire                         request,
    input  wire                         write,
    input  wire [ADDRESS_BITS-1:0]      address,
    input  wire [31:0]                  wdata,
    input  wire [3:0]                   strobe,
    output wire [31:0]                  rdata,
    output wire                         error,
    // The host port
    output wire                         core_request,
    output wire                         core_write,
    output wire [ADDRESS_BITS-1:0]      core_address,
    output wire [31:0]                  core_wdata,
    output wire [3:0]                   core_strobe,
    input  wire [31:0]                  core_rdata,
    input  wire                         core_error,
    input  wire                         busy,
    input  wire                         stop,
    input  wire                         succeeded,
    input  wire [SHARES*ORDER_BITS-1:0] given,  // what the CPU has written to the scalar's slots
    // The generator. A word passes when both valid and ready are high.
    input  wire                         entropy_valid,
    input  wire [31:0]                  entropy_data,
    output wire                         entropy_ready,
    // The key manager, which must hold one key for as long as key_valid is high
    input  wire                         key_valid,
    input  wire [1:0]                   key_use,
    output wire [7:0]                   key_index,
    input  wire [31:0]                  key_data  // word key_index of it, in the same cycle
);

    localparam [ADDRESS_BITS-1:0] COMMAND = 'h04, STATUS = 'h08, IRQ = 'h0C;
    localparam [31:0] ABORT = 32'hFE, ZEROIZE = 32'hFF;
    localparam [7:0]  GENERATE = 8'h80, WRITE = 8'h81, LOAD = 8'h82, ERASE = 8'h83, PUBLIC = 8'h84,
                      SIGN = 8'h85, AGREE = 8'h86;
    localparam [3:0]  OK = 4'd0, BAD_SCALAR = 4'd2, NO_KEY = 4'd9, NO_ENTROPY = 4'd10;
    // A step's sources. BELOW is a random number below the order.
    localparam [2:0]  RANDOM = 3'd0, BELOW = 3'd1, STORED = 3'd2, GIVEN = 3'd3, MANAGER = 3'd4,
                      LAUNCH = 3'd6, FINISH = 3'd7;  // and 5 is zeros
    localparam        WORDS     = (ORDER_BITS + 31) / 32;
    localparam [31:0] TOP_WORD  = 32'hFFFF_FFFF >> (32 * WORDS - ORDER_BITS);
    localparam        KEY_BITS  = KEYS > 1 ? $clog2(KEYS) : 1;
    localparam        STEP_BITS = $clog2(STEP_COUNT);
    localparam        TIME_BITS = $clog2(TIMEOUT + 1);
    localparam        PAGE_BITS = ADDRESS_BITS - LANE_BITS - 2;

    reg                 responding, feeding, refused;
    reg                 ending, overrides;  // `verdict` is to be the result, and is
    reg [3:0]           verdict;
    reg [STEP_BITS-1:0] step;
    reg [LANE_BITS-1:0] lane;
    reg [TIME_BITS-1:0] waited;
    reg [KEY_BITS-1:0]  key;
    reg [1:0]           needs, grants;      // uses: one that the key must have, and a new key's
    reg                 empties, commits;
    reg                 takes_given;        // such a command never handles a stored key
    reg                 primed, was_below;
    reg [31:0]          last_drawn;

    // The CPU's access. A key command has the key's slot in bits 15:8, and a new key's uses in 17:16.

    wire [31:0] strobed  = wdata & {{8{strobe[3]}}, {8{strobe[2]}}, {8{strobe[1]}}, {8{strobe[0]}}};
    wire [7:0]  code     = strobed[7:0];
    wire        writes   = responding && write && strobe != 4'd0 && !core_error;
    wire        commands = writes && address == COMMAND && strobe[0];
    wire        urgent   = commands && (strobed == ABORT || strobed == ZEROIZE);
    wire        has_uses = code == GENERATE || code == WRITE;
    wire        keyed    = strobed[31:18] == 0 && strobed[15:8] + 9'd1 <= KEYS[8:0]
                        && has_uses == (strobed[17:16] != 0);

    reg [STEP_BITS-1:0] entry;
    integer i;
    always @* begin
        entry = {STEP_BITS{1'b0}};
        for (i = 0; i < OPERATIONS; i = i + 1)
            if (strobed == i + 1) entry = ENTRIES[8*i +: STEP_BITS];
        for (i = 0; i < 7; i = i + 1)
            if (keyed && code == GENERATE + i[7:0]) entry = ENTRIES[8*(OPERATIONS+i) +: STEP_BITS];
    end

    wire is_idle = !feeding && !busy;
    wire accepts = commands && is_idle && entry != 0;
    wire drops   = writes && feeding && !urgent && address != IRQ;

    // The step, and its next word

    wire [23:0] fields     = STEPS[24*step +: 24];
    wire [2:0]  source     = fields[22:20];
    wire        to_core    = fields[18];
    wire        to_store   = fields[17];
    wire        share      = fields[16];
    wire [7:0]  target     = fields[15:8];
    wire        is_last    = lane == fields[LANE_BITS-1:0];
    wire [31:0] page       = {24'd0, target};
    wire        unused_bits = |{fields, page};

    wire [31:0] stored_word, given_word, order_word;
    wire [1:0]  uses;
    wire        erasing;

    curvesmith_lane_select #(.WIDTH(ORDER_BITS), .LANE_BITS(LANE_BITS)) of_given (
        .value(share ? given[(SHARES-1)*ORDER_BITS +: ORDER_BITS] : given[ORDER_BITS-1:0]),
        .lane(feeding && source == GIVEN ? lane : {LANE_BITS{1'b0}}), .word(given_word)
    );
    curvesmith_lane_select #(.WIDTH(ORDER_BITS), .LANE_BITS(LANE_BITS)) of_order (
        .value(ORDER), .lane(lane), .word(order_word)
    );

    wire draws     = source == RANDOM || source == BELOW;
    wire lacks_key = (needs != 0 && (uses & needs) == 0)
                  || (source == MANAGER && !(key_valid && key_use == grants && grants != 0));
    wire has_turn  = feeding && !responding && !erasing;
    wire works     = has_turn && !ending && !lacks_key;
    wire drew      = entropy_ready && entropy_valid;
    // The first word is only there to be compared with the second.
    wire moves     = works && source < LAUNCH && (!draws || (entropy_valid && primed));
    wire launches  = works && source == LAUNCH;
    wire aborts    = has_turn && ending;

    // A stored key is not compared, so that no register here depends on it.
    wire [31:0] new_word = !moves                         ? 32'd0
                         : draws                          ? entropy_data & (source == BELOW && is_last ? TOP_WORD : ~32'd0)
                         : source == GIVEN && takes_given ? given_word
                         : source == MANAGER              ? key_data
                         :                                  32'd0;
    wire [31:0] word     = moves && source == STORED && !takes_given ? stored_word : new_word;

    wire is_below   = new_word < order_word || (new_word == order_word && was_below);
    wire too_large  = moves && is_last && !is_below;
    wire draws_anew = too_large && source == BELOW;
    wire bad_key    = too_large && (source == GIVEN || source == MANAGER);
    wire no_entropy = (drew && primed && entropy_data == last_drawn) || waited == TIMEOUT[TIME_BITS-1:0];

    assign entropy_ready = works && draws;
    assign key_index     = feeding && source == MANAGER
                         ? {{(8-LANE_BITS){1'b0}}, lane} + (share ? WORDS[7:0] : 8'd0) : 8'd0;

    generate
        if (KEYS == 0) begin : no_keys
            wire unused_store = |{zeroize, succeeded, key, to_store, empties};
            assign {erasing, uses, stored_word} = 35'd0;
        end else begin : keys
            curvesmith_key_store #(
                .KEYS(KEYS), .KEY_BITS(KEY_BITS), .SHARES(SHARES), .WORDS(WORDS), .LANE_BITS(LANE_BITS)
            ) store (
                .clk(clk), .erase(rst || zeroize), .erasing(erasing), .key(key), .share(share),
                .lane(lane), .write(moves && to_store), .wdata(new_word), .rdata(stored_word),
                .set_uses(empties || (commits && !busy && succeeded)),
                .new_uses(empties ? 2'd0 : grants), .uses(uses)
            );
        end
    endgenerate

    // The host port answers in every cycle after a request, so a held request lets us write in any.

    wire commands_core = launches || aborts;
    wire writes_core   = commands_core || (moves && to_core);

    assign core_request = request || feeding || accepts;
    assign core_write   = write || writes_core;
    assign core_strobe  = writes_core ? 4'hf : responding && !accepts && !drops ? strobe : 4'd0;
    assign core_address = commands_core ? COMMAND
                        : writes_core   ? {page[PAGE_BITS-1:0], lane, 2'b00}
                        :                 address;
    assign core_wdata   = aborts ? ABORT : launches ? {24'd0, target} : writes_core ? word : wdata;

    wire [31:0] status = feeding ? {29'd0, refused, 2'b01}
                       : {core_rdata[31:12], overrides ? verdict : core_rdata[11:8], core_rdata[7:3],
                          core_rdata[2] || refused, core_rdata[1:0]};

    assign error = responding && core_error;
    assign rdata = !responding || write     ? 32'd0
                 : address == STATUS        ? status
                 : feeding && address > IRQ ? 32'd0
                 :                            core_rdata;

    always @(posedge clk) begin
        responding <= request && !rst;
        feeding    <= !stop && (accepts || (feeding && !launches));
        refused    <= !rst && !zeroize && (drops || (refused && !urgent && !(commands && is_idle)));
        overrides  <= !rst && !zeroize && (aborts || (overrides && !commands));
        empties    <= !stop && accepts && code >= GENERATE && code <= ERASE;
        commits    <= !stop && (launches ? grants != 0 : commits && busy);

        if (rst) begin
            {key, needs, grants, takes_given} <= {(KEY_BITS+5){1'b0}};
        end else if (accepts) begin
            key         <= strobed[8 +: KEY_BITS];
            needs       <= code == PUBLIC ? 2'b11 : {code == AGREE, code == SIGN};
            grants      <= code == LOAD ? key_use : strobed[17:16];
            takes_given <= code == WRITE;
        end

        if (rst || !feeding) begin
            step       <= accepts && !rst ? entry : {STEP_BITS{1'b0}};
            lane       <= {LANE_BITS{1'b0}};
            waited     <= {TIME_BITS{1'b0}};
            last_drawn <= 32'd0;
            {ending, primed, was_below} <= 3'b000;
        end else begin
            if (!erasing) waited <= waited + 1'b1;
            if (drew) {primed, last_drawn} <= {1'b1, entropy_data};
            if (moves) begin
                was_below <= is_below && !is_last;
                lane      <= is_last ? {LANE_BITS{1'b0}} : lane + 1'b1;
                if (is_last && !draws_anew) step <= step + 1'b1;
            end
            if (lacks_key || bad_key || no_entropy || source == FINISH) ending <= 1'b1;
        end

        if (rst)                     verdict <= OK;
        else if (feeding && !ending) verdict <= lacks_key ? NO_KEY : bad_key ? BAD_SCALAR
                                              : no_entropy ? NO_ENTROPY : OK;
    end

endmodule
