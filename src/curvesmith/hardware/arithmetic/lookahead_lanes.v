// Montgomery's accumulator for a prime that comes at run time. In n + 3 steps it takes a sum of n
// addends, each a digit above the last, to (sum + Q * p) / 2^(DIGIT * n), with Q below 2^(DIGIT * n).
//
// Each digit q of Q depends on the last one's multiple of p. Done plainly, that is two products in a
// row within a cycle. Here the addends come two digits early, and q is the upper digit of the lowest
// two columns times -1 / p mod 2^(2 * DIGIT). That does not need the last q's multiple, so the two
// products work side by side. Only p's lowest three digits are urgent: the tiles of the others have
// a register, and their product joins a step later.
//
// After step s, counting from 0, lane j holds column s - 1 + j, and q is digit s - 1 of Q. Lanes
// are wide enough never to carry into each other. `divides` must be set in steps 1 to n alone.
//
// Ref: Montgomery, "Modular multiplication without trial division", 1985.
module curvesmith_lookahead_lanes #(
    parameter BITS        = 384,
    parameter DIGIT       = 32,
    parameter LANES       = 12,  // of BITS
    parameter LIMB        = 24,  // as for digit_product
    parameter ROWS        = 2,
    parameter ADDEND_BITS = 34,  // of each of its lanes
    parameter LANE_BITS   = 40
) (
    input  wire                             clk,
    input  wire                             clear,
    input  wire                             step,
    input  wire                             first,  // begin from 0
    input  wire                             divides,
    input  wire [BITS-1:0]                  prime,
    input  wire [2*DIGIT-1:0]               neg_inverse,
    input  wire [(LANES+1)*ADDEND_BITS-1:0] addend,
    output wire [(LANES+1)*LANE_BITS-1:0]   lanes   // the answer: the sum of lane j times 2^(j * DIGIT)
);  // verilator no_inline_module

    localparam GUARD  = LANE_BITS - DIGIT;
    localparam PAD    = LANE_BITS - ADDEND_BITS;
    localparam URGENT = 3 * DIGIT;
    localparam ROW    = (DIGIT + ROWS - 1) / ROWS;  // square tiles need no adder in any DSP block

    reg [DIGIT-1:0] q;
    reg [DIGIT-1:0] dropped;  // 0 until the last step

    wire [(LANES+2)*LANE_BITS-1:0]   held;
    wire [BITS+URGENT-1:0]           long_prime = {{URGENT{1'b0}}, prime};
    wire [4*ADDEND_BITS-1:0]         near;
    wire [(LANES+1)*ADDEND_BITS-1:0] far;

    curvesmith_digit_product #(
        .BITS(URGENT), .DIGIT(DIGIT), .LIMB(ROW), .ROWS(ROWS), .LANES(4), .LANE_BITS(ADDEND_BITS), .STAGES(0)
    ) near_tiles (
        .clk(clk), .a(long_prime[URGENT-1:0]), .digit(q), .lanes(near)
    );

    wire [LANE_BITS-1:0] lowest = held[LANE_BITS-1:0] + {{PAD{1'b0}}, near[ADDEND_BITS-1:0]};

    genvar j;
    generate
        if (BITS > URGENT) begin : long
            curvesmith_digit_product #(
                .BITS(BITS - URGENT), .DIGIT(DIGIT), .LIMB(LIMB), .ROWS(ROWS), .LANES(LANES + 1),
                .LANE_BITS(ADDEND_BITS), .STAGES(1)
            ) far_tiles (
                .clk(clk), .a(prime[BITS-1:URGENT]), .digit(q), .lanes(far)
            );
        end else begin : short
            assign far = {((LANES+1)*ADDEND_BITS){1'b0}};
        end

        for (j = 0; j < LANES + 2; j = j + 1) begin : lane
            reg  [LANE_BITS-1:0] value;
            wire [LANE_BITS-1:0] above, early, sum, late;

            if (j <= LANES) begin : shifted
                assign above = first ? {LANE_BITS{1'b0}} : held[(j+1)*LANE_BITS +: LANE_BITS];
            end else begin : top
                assign above = {LANE_BITS{1'b0}};
            end

            if (j == 0) begin : carried
                assign early = above;
                assign late  = sum + {{DIGIT{1'b0}}, first ? {GUARD{1'b0}} : lowest[LANE_BITS-1:DIGIT]};
            end else begin : fed
                wire [ADDEND_BITS:0] given;

                curvesmith_chain_adder #(.WIDTH(ADDEND_BITS)) adder (
                    .a(addend[(j-1)*ADDEND_BITS +: ADDEND_BITS]), .b(far[(j-1)*ADDEND_BITS +: ADDEND_BITS]),
                    .sum(given)
                );

                // `above` comes last, so that its choice of 0 shares this adder's LUTs.
                assign early = above + {{(PAD-1){1'b0}}, given};
                assign late  = sum;
            end

            if (j < 3) begin : urgent
                assign sum = early + {{PAD{1'b0}}, near[(j+1)*ADDEND_BITS +: ADDEND_BITS]};
            end else begin : patient
                assign sum = early;
            end

            always @(posedge clk)
                if (clear)     value <= {LANE_BITS{1'b0}};
                else if (step) value <= late;

            assign held[j*LANE_BITS +: LANE_BITS] = value;
        end
    endgenerate

    // The upper digit of (lower + upper * 2^DIGIT) * neg_inverse.
    wire [DIGIT-1:0]         lower = held[DIGIT-1:0];
    wire [LANE_BITS-1:0]     upper = held[LANE_BITS +: LANE_BITS] + {{DIGIT{1'b0}}, held[LANE_BITS-1:DIGIT]};
    wire [3*ADDEND_BITS-1:0] of_lower;
    wire [2*ADDEND_BITS-1:0] of_upper;

    curvesmith_digit_product #(
        .BITS(2 * DIGIT), .DIGIT(DIGIT), .LIMB(ROW), .ROWS(ROWS), .LANES(3), .LANE_BITS(ADDEND_BITS), .STAGES(0)
    ) lower_tiles (
        .clk(clk), .a(neg_inverse), .digit(lower), .lanes(of_lower)
    );
    curvesmith_digit_product #(
        .BITS(DIGIT), .DIGIT(DIGIT), .LIMB(ROW), .ROWS(ROWS), .LANES(2), .LANE_BITS(ADDEND_BITS), .STAGES(0)
    ) upper_tiles (
        .clk(clk), .a(neg_inverse[DIGIT-1:0]), .digit(upper[DIGIT-1:0]), .lanes(of_upper)
    );

    wire [ADDEND_BITS-1:0] spilled = of_lower[ADDEND_BITS-1:0] >> DIGIT;
    wire [DIGIT-1:0]       next_q  = of_lower[ADDEND_BITS +: DIGIT] + spilled[DIGIT-1:0] + of_upper[DIGIT-1:0];

    always @(posedge clk) begin
        q <= clear || !divides ? {DIGIT{1'b0}} : next_q;
        if (clear)     dropped <= {DIGIT{1'b0}};
        else if (step) dropped <= lowest[DIGIT-1:0];
    end

    wire unused_bits = |{long_prime, upper, of_lower, of_upper, spilled};

    assign lanes = {held[LANES*LANE_BITS-1:0], {GUARD{1'b0}}, dropped};

endmodule
