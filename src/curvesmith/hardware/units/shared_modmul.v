// result = a * b / 2^(DIGIT * n) mod p, for any odd p below 2^(DIGIT * n). Both p and n are set at run
// time, and must stay still from 2 * DIGIT + 1 cycles before a start. `size` picks n from LENGTHS.
// Either operand must be below p, and the other below 2^(DIGIT * n).
//
// One may start every n + 3 cycles. Latency: n + 6 + CARRYING cycles, whatever the operands, where
// CARRYING = ceil(DIGITS / LANES_A_CYCLE). A result stays until 3 + CARRYING cycles after the next
// start. `clear` wipes the operands and the accumulator, and their zeros flush the rest.
//
//   cycle 0              take a and b
//   1 .. n               multiply a by a digit of b, on DSP blocks
//   2 .. n + 1           add up the tiles
//   3 .. n + 5           accumulate and reduce
//   the next CARRYING    carry from lane to lane, and subtract p if the result is p or more
module curvesmith_shared_modmul #(
    parameter                BITS          = 384,
    parameter                DIGIT         = 32,  // bits of b a cycle, 2 or more
    parameter                SIZES         = 2,
    parameter                SIZE_BITS     = 1,
    parameter [16*SIZES-1:0] LENGTHS       = {16'd12, 16'd8},  // in digits
    parameter                LIMB          = 24,  // a * digit takes ROWS * ceil(BITS / LIMB) DSP blocks
    parameter                ROWS          = 2,
    parameter                LANES_A_CYCLE = 3    // fewer give a faster clock, for more flip-flops
) (
    input  wire                 clk,
    input  wire                 clear,
    input  wire [BITS-1:0]      prime,
    input  wire                 prime_is_new,
    input  wire [SIZE_BITS-1:0] size,
    input  wire                 start_mul,
    input  wire [BITS-1:0]      a,
    input  wire [BITS-1:0]      b,
    output wire [BITS-1:0]      result
);

    localparam DIGITS       = (BITS + DIGIT - 1) / DIGIT;
    localparam SPAN         = DIGITS * DIGIT;
    localparam INDEX_BITS   = $clog2(DIGITS + 1);
    localparam PRODUCT_BITS = DIGIT + $clog2(2 * ROWS);
    // A column passes through DIGITS + 1 lanes that each add under 4 * ROWS times 2^DIGIT, and four
    // that add half as much. One bit more leaves room for the carry from the column below.
    localparam GUARD        = $clog2((DIGITS + 3) * 4 * ROWS) + 1;
    localparam LANE_BITS    = DIGIT + GUARD;

    reg [BITS-1:0]       multiplicand;
    reg [SPAN-1:0]       multiplier;
    reg [DIGIT-1:0]      digit;   // 0 after the last
    reg [INDEX_BITS-1:0] index;   // of the next one
    reg [5:0]            active;  // bit i: there was a digit i cycles ago
    reg [2:0]            first;   // likewise, and it was the first

    wire [SPAN-1:0]  padded = {{(SPAN-BITS){1'b0}}, b};
    wire [15:0]      length;
    wire [DIGIT-1:0] next_digit;
    wire             more = active[0] && {{(16-INDEX_BITS){1'b0}}, index} != length;

    curvesmith_word_select #(.WIDTH(16), .WORDS(SIZES), .INDEX_BITS(SIZE_BITS)) sizes (
        .words(LENGTHS), .index(size), .word(length)
    );
    curvesmith_word_select #(.WIDTH(DIGIT), .WORDS(DIGITS), .INDEX_BITS(INDEX_BITS)) select (
        .words(multiplier), .index(index), .word(next_digit)
    );

    always @(posedge clk)
        if (clear) begin
            multiplicand <= {BITS{1'b0}};
            multiplier   <= {SPAN{1'b0}};
            index        <= {INDEX_BITS{1'b0}};
            active       <= 6'd0;
            first        <= 3'd0;
        end else begin
            active <= {active[4:0], start_mul || more};
            first  <= {first[1:0], start_mul};
            if (start_mul) begin
                multiplicand <= a;
                multiplier   <= padded;
                index        <= {{(INDEX_BITS-1){1'b0}}, 1'b1};
            end else if (more) begin
                index <= index + 1'b1;
            end
        end

    always @(posedge clk)
        if (clear || !(start_mul || more)) digit <= {DIGIT{1'b0}};
        else                               digit <= start_mul ? padded[DIGIT-1:0] : next_digit;

    wire [2*DIGIT-1:0]                 neg_inverse;
    wire [(DIGITS+1)*PRODUCT_BITS-1:0] product;
    wire [(DIGITS+1)*LANE_BITS-1:0]    accumulated;
    wire [SPAN-1:0]                    carried;
    wire [SPAN+DIGIT-1:0]              long_prime = {{(SPAN+DIGIT-BITS){1'b0}}, prime};

    curvesmith_negated_inverse #(.BITS(2 * DIGIT)) inverse (
        .clk(clk), .clear(clear), .start(prime_is_new), .odd(long_prime[2*DIGIT-1:0]), .result(neg_inverse)
    );

    curvesmith_digit_product #(
        .BITS(BITS), .DIGIT(DIGIT), .LIMB(LIMB), .ROWS(ROWS), .LANES(DIGITS + 1), .LANE_BITS(PRODUCT_BITS)
    ) tiles (
        .clk(clk), .a(multiplicand), .digit(digit), .lanes(product)
    );

    curvesmith_lookahead_lanes #(
        .BITS(BITS), .DIGIT(DIGIT), .LANES(DIGITS), .LIMB(LIMB), .ROWS(ROWS),
        .ADDEND_BITS(PRODUCT_BITS), .LANE_BITS(LANE_BITS)
    ) accumulator (
        .clk(clk), .clear(clear), .step(|active[5:2]), .first(first[2]), .divides(active[3]),
        .prime(prime), .neg_inverse(neg_inverse), .addend(product), .lanes(accumulated)
    );

    genvar j;
    generate
        for (j = 0; j < DIGITS; j = j + 1) begin : lane
            wire [LANE_BITS-1:0] given;
            wire [GUARD-1:0]     carry_in;
            wire [LANE_BITS-1:0] total = given + {{DIGIT{1'b0}}, carry_in};

            curvesmith_delay #(.WIDTH(LANE_BITS), .CYCLES(j / LANES_A_CYCLE)) skew (
                .clk(clk), .in(accumulated[j*LANE_BITS +: LANE_BITS]), .out(given)
            );

            if (j == 0) begin : lowest
                assign carry_in = {GUARD{1'b0}};
            end else begin : higher
                curvesmith_delay #(.WIDTH(GUARD), .CYCLES(j % LANES_A_CYCLE == 0 ? 1 : 0)) link (
                    .clk(clk), .in(lane[j-1].total[LANE_BITS-1:DIGIT]), .out(carry_in)
                );
            end

            assign carried[j*DIGIT +: DIGIT] = total[DIGIT-1:0];
        end
    endgenerate

    // The whole is below 2p, so the top lane and the last carry are together 0 or 1.
    wire top;
    wire unused_bits = |{lane[DIGITS-1].total[LANE_BITS-1:DIGIT+1], long_prime,
                         accumulated[DIGITS*LANE_BITS+1 +: LANE_BITS-1]};

    curvesmith_delay #(.WIDTH(1), .CYCLES((DIGITS - 1) / LANES_A_CYCLE)) top_skew (
        .clk(clk), .in(accumulated[DIGITS*LANE_BITS]), .out(top)
    );

    curvesmith_modular_correction #(
        .BITS(BITS), .MODULUS({BITS{1'b0}}), .LANE(DIGIT), .LANES_A_CYCLE(LANES_A_CYCLE)
    ) correction (
        .clk(clk), .prime(prime), .difference(1'b0), .value(carried),
        .carry(top || lane[DIGITS-1].total[DIGIT]), .result(result)
    );

endmodule
