// Gives the bits of scalar + random * multiple from the most significant, and then zeros.
// start_blind computes that sum, in RANDOM_BITS * SEGMENTS + 1 cycles whatever the operands.
// start_next then moves on to the next bit.
//
// It is a shift-and-add multiplier whose upper half starts at the scalar. The lower half starts at
// `random`, whose bits leave as the sum's come in.
module curvesmith_blinded_bits #(
    parameter SCALAR_BITS = 256,
    parameter WIDTH       = 256,  // of the multiple, and no less than SCALAR_BITS
    parameter RANDOM_BITS = 128,  // at least 2
    parameter SEGMENTS    = 6     // of the adder: more make its carry chains shorter and it slower
) (
    input  wire                   clk,
    input  wire                   clear,
    input  wire                   start_blind,
    input  wire                   start_next,
    input  wire [SCALAR_BITS-1:0] scalar,
    input  wire [RANDOM_BITS-1:0] random,
    input  wire [WIDTH-1:0]       multiple,
    output wire                   result
);

    localparam STEP_BITS = $clog2(RANDOM_BITS + 1);
    localparam WAIT_BITS = $clog2(SEGMENTS + 1);
    localparam LAST      = SEGMENTS - 1;

    reg [WIDTH-1:0]       upper;
    reg [RANDOM_BITS-1:0] lower;
    reg [STEP_BITS-1:0]   steps_left;
    reg [WAIT_BITS-1:0]   waited;

    wire [WIDTH-1:0]  addend = lower[0] ? multiple : {WIDTH{1'b0}};
    wire [WIDTH-1:0]  sum;
    wire [SEGMENTS:0] carry;
    wire              steps = steps_left != 0 && waited == LAST[WAIT_BITS-1:0];

    // A carry takes a cycle to reach the next segment, so the sum is whole in a step's last cycle.
    assign carry[0] = 1'b0;
    genvar i;
    generate
        for (i = 0; i < SEGMENTS; i = i + 1) begin : segment
            localparam LOW  = WIDTH * i / SEGMENTS;
            localparam BITS = WIDTH * (i + 1) / SEGMENTS - LOW;
            reg  carry_in;
            always @(posedge clk) carry_in <= !clear && carry[i];
            assign {carry[i+1], sum[LOW +: BITS]} = {1'b0, upper[LOW +: BITS]}
                                                  + {1'b0, addend[LOW +: BITS]}
                                                  + {{BITS{1'b0}}, carry_in};
        end
    endgenerate

    always @(posedge clk) begin
        waited <= clear || start_blind || steps || steps_left == 0 ? {WAIT_BITS{1'b0}}
                                                                   : waited + 1'b1;
        if (clear) begin
            {upper, lower} <= {(WIDTH+RANDOM_BITS){1'b0}};
            steps_left     <= {STEP_BITS{1'b0}};
        end else if (start_blind) begin
            {upper, lower} <= {{(WIDTH-SCALAR_BITS){1'b0}}, scalar, random};
            steps_left     <= RANDOM_BITS[STEP_BITS-1:0];
        end else if (steps) begin
            {upper, lower} <= {carry[SEGMENTS], sum, lower[RANDOM_BITS-1:1]};
            steps_left     <= steps_left - 1'b1;
        end
    end

    curvesmith_scalar_bits #(.BITS(WIDTH + RANDOM_BITS)) reader (
        .clk(clk), .clear(clear), .start_next(start_next), .scalar({upper, lower}), .result(result)
    );

endmodule
