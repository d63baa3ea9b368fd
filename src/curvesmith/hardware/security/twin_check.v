// Says whether a part and its twin gave different outputs in the last cycle.
module curvesmith_twin_check #(
    parameter WIDTH = 1
) (
    input  wire             clk,
    input  wire             ignore,
    input  wire [WIDTH-1:0] part,
    input  wire [WIDTH-1:0] twin,
    output reg              differed
);

    wire differs;

    curvesmith_mismatch #(.WIDTH(WIDTH)) compare (.a(part), .b(twin), .differs(differs));

    always @(posedge clk) differed <= !ignore && differs;

endmodule
