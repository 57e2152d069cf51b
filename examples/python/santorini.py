"""A Santorini strategy that knows no rules: it scores the board that each legal play leads to."""

import logging
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from turnwire.santorini.v1 import santorini_pb2 as pb


def score(choice: pb.Choice, us: pb.Color) -> tuple[bool, int]:
    workers = choice.board.blue if us == pb.BLUE else choice.board.white
    return choice.wins, sum(choice.board.heights[5 * at.row + at.column] for at in workers)


def play(request: pb.PlayRequest, _: grpc.ServicerContext) -> pb.PlayResponse:
    best = max(request.choices, key=lambda choice: score(choice, request.color))
    print(f"game {request.game_id}: chose among {len(request.choices)}", flush=True)
    # A player that is walled in has one choice, with no play.
    return pb.PlayResponse(play=best.play if best.HasField("play") else None)


logging.basicConfig()  # Shows the traceback of a call that fails.
call = grpc.unary_unary_rpc_method_handler(
    play, pb.PlayRequest.FromString, pb.PlayResponse.SerializeToString
)
service = grpc.method_handlers_generic_handler("turnwire.santorini.v1.Strategy", {"Play": call})
# Without this option, an old copy that still runs would share the port and get some of the calls.
server = grpc.server(ThreadPoolExecutor(), [service], options=[("grpc.so_reuseport", 0)])
server.add_insecure_port(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:6000")
server.start()
server.wait_for_termination()
