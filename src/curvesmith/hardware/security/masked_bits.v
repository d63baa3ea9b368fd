// Gives the bits of scalar + random * MULTIPLE + other_share from the most significant, and then
// zeros. start_blind computes that sum, in WIDTH + RANDOM_BITS + SEGMENTS + 1 cycles whatever the
// operands. start_next then moves on to the next bit.
//
// The sum streams from its lowest bit through a row of adders, a cycle in each. The stream begins as
// the scalar. Each adder adds the product of MULTIPLE and its own segment of `random`. The other share
// is added last, so that the two never meet unblinded.
module curvesmith_masked_bits #(
    parameter             SCALAR_BITS = 256,
    parameter             WIDTH       = 257,  // of the multiple, and more than SCALAR_BITS
    parameter [WIDTH-1:0] MULTIPLE    = 1,
    parameter             RANDOM_BITS = 128,
    parameter             SEGMENTS    = 3     // more make the carry chains shorter
) (
    input  wire                   clk,
    input  wire                   clear,
    input  wire                   start_blind,
    input  wire                   start_next,
    input  wire [SCALAR_BITS-1:0] scalar,
    input  wire [SCALAR_BITS-1:0] other_share,
    input  wire [RANDOM_BITS-1:0] random,
    output wire                   result
);

    localparam BITS       = WIDTH + RANDOM_BITS;
    localparam LAST       = BITS + SEGMENTS - 1;
    localparam PLACE_BITS = $clog2(LAST + 1);
    localparam PLACES     = 2 ** PLACE_BITS;

    reg [BITS-1:0]       blinded;
    reg [PLACE_BITS-1:0] place;  // of the bit that enters the first adder
    reg                  running, carried;

    wire [PLACES-1:0] first_bits = {{(PLACES-SCALAR_BITS){1'b0}}, scalar};
    wire [PLACES-1:0] other_bits = {{(PLACES-SCALAR_BITS){1'b0}}, other_share} << SEGMENTS;
    wire [SEGMENTS:0] stream;
    wire [1:0]        total = {1'b0, stream[SEGMENTS]} + {1'b0, other_bits[place]} + {1'b0, carried};

    assign stream[0] = first_bits[place];

    genvar i;
    generate
        for (i = 0; i < SEGMENTS; i = i + 1) begin : segment
            localparam              LOW    = RANDOM_BITS * i / SEGMENTS;
            localparam              SIZE   = RANDOM_BITS * (i + 1) / SEGMENTS - LOW;
            localparam [PLACES-1:0] FACTOR = {{(PLACES-WIDTH){1'b0}}, MULTIPLE} << (LOW + i);

            reg  [SIZE:0]   sum;  // its lowest bit is on its way to the next adder
            wire [SIZE-1:0] addend = FACTOR[place] ? random[LOW +: SIZE] : {SIZE{1'b0}};

            assign stream[i+1] = sum[0];

            always @(posedge clk)
                if (clear)        sum <= {(SIZE+1){1'b0}};
                else if (running) sum <= {1'b0, sum[SIZE:1]} + {1'b0, addend} + {{SIZE{1'b0}}, stream[i]};
        end
    endgenerate

    always @(posedge clk) begin
        running <= !clear && (start_blind || running && place != LAST[PLACE_BITS-1:0]);
        place   <= !clear && running ? place + 1'b1 : {PLACE_BITS{1'b0}};
        carried <= !clear && running && total[1];
        if (clear)        blinded <= {BITS{1'b0}};
        else if (running) blinded <= {total[0], blinded[BITS-1:1]};
    end

    curvesmith_scalar_bits #(.BITS(BITS)) reader (
        .clk(clk), .clear(clear), .start_next(start_next), .scalar(blinded), .result(result)
    );

endmodule
