"""A Parcheesi strategy that knows no rules: it scores the board that each legal turn leads to."""

import logging
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from turnwire.parcheesi.v1 import parcheesi_pb2 as pb


def score(board: pb.Board, us: pb.Color) -> int:
    return sum(pawn.progress * (3 if pawn.color == us else -1) for pawn in board.pawns)


def do_move(request: pb.DoMoveRequest, _: grpc.ServicerContext) -> pb.DoMoveResponse:
    best = max(request.choices, key=lambda choice: score(choice.board, request.color))
    print(f"game {request.game_id}: chose among {len(request.choices)}", flush=True)
    return pb.DoMoveResponse(moves=best.moves)


logging.basicConfig()  # Shows the traceback of a call that fails.
call = grpc.unary_unary_rpc_method_handler(
    do_move, pb.DoMoveRequest.FromString, pb.DoMoveResponse.SerializeToString
)
service = grpc.method_handlers_generic_handler("turnwire.parcheesi.v1.Strategy", {"DoMove": call})
# Without this option, an old copy that still runs would share the port and get some of the calls.
server = grpc.server(ThreadPoolExecutor(), [service], options=[("grpc.so_reuseport", 0)])
server.add_insecure_port(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:6000")
server.start()
server.wait_for_termination()
