// Says whether two values differ. On an FPGA with LUTs of six inputs it costs one LUT for every
// three bits, since a carry chain gathers their answers.
module curvesmith_mismatch #(
    parameter WIDTH = 1
) (
    input  wire [WIDTH-1:0] a,
    input  wire [WIDTH-1:0] b,
    output wire             differs
);

    localparam THIRD = (WIDTH + 2) / 3;

    wire [3*THIRD-1:0] changed = {{(3*THIRD-WIDTH){1'b0}}, a ^ b};
    wire [THIRD-1:0]   same    = ~(changed[0 +: THIRD] | changed[THIRD +: THIRD] | changed[2*THIRD +: THIRD]);
    wire [THIRD:0]     sum     = {1'b0, same} + 1'b1;
    wire               unused_sum = |sum[THIRD-1:0];

    assign differs = !sum[THIRD];

endmodule
