"""A Tablut strategy that knows no rules: it scores the position that each legal move leads to."""

import logging
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from turnwire.tablut.v1 import tablut_pb2 as pb


def score(choice: pb.Choice, us: pb.Side) -> int:
    result = {pb.WHITE_WINS: 100, pb.BLACK_WINS: -100}.get(choice.outcome, 0)
    for_white = result + 2 * len(choice.position.white) - len(choice.position.black)
    return (for_white if us == pb.WHITE else -for_white) - (choice.outcome == pb.DRAW)


def choose_move(request: pb.ChooseMoveRequest, _: grpc.ServicerContext) -> pb.ChooseMoveResponse:
    best = max(request.choices, key=lambda choice: score(choice, request.position.side))
    print(f"game {request.game_id}: chose among {len(request.choices)}", flush=True)
    return pb.ChooseMoveResponse(move=best.move)


logging.basicConfig()  # Shows the traceback of a call that fails.
call = grpc.unary_unary_rpc_method_handler(
    choose_move, pb.ChooseMoveRequest.FromString, pb.ChooseMoveResponse.SerializeToString
)
service = grpc.method_handlers_generic_handler("turnwire.tablut.v1.Strategy", {"ChooseMove": call})
# Without this option, an old copy that still runs would share the port and get some of the calls.
server = grpc.server(ThreadPoolExecutor(), [service], options=[("grpc.so_reuseport", 0)])
server.add_insecure_port(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:6000")
server.start()
server.wait_for_termination()
