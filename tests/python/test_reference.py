"""The package's rules against the reference data, or its samples if that is not here."""

import json

import pytest
from support import ROOT
from turnwire import IllegalMove, parcheesi, santorini, tablut

TABLUT_WINNERS = {"WHITEWIN": "white", "BLACKWIN": "black", "DRAW": None}
# Deeper counts take minutes from Python.
MAX_PERFT = 400_000


def text_of(game, name):
    whole = ROOT.parent / "shared" / game / name
    return (whole if whole.exists() else ROOT / "games" / game / "tests/data" / name).read_text()


def records(game, name):
    found = [json.loads(line) for line in text_of(game, name).splitlines()]
    assert found
    return found


def perft(state, depth):
    moves = state.legal_moves()
    return len(moves) if depth == 1 else sum(perft(state.play(move), depth - 1) for move in moves)


def tablut_state(record):
    return tablut.State.from_notation(f"{record['board']} {record['turn']}")


def santorini_state(record):
    return santorini.State.from_message(json.dumps(["Play", record["board"]]), record["color"])


def parcheesi_state(record):
    dice = ",".join(map(str, record["dice"]))
    return parcheesi.State.from_notation(f"{record['board']} {record['color']} dice={dice}")


@pytest.mark.parametrize(
    ("game", "read"), [("santorini", santorini_state), ("tablut", tablut_state)]
)
def test_perft(game, read):
    for record in json.loads(text_of(game, "perft.json")):
        counts = [count for count in record["counts"] if count <= MAX_PERFT]
        assert [perft(read(record), depth + 1) for depth in range(len(counts))] == counts


def test_tabluts_moves_and_captures():
    for record in records("tablut", "moves.jsonl"):
        if not record["moves"]:
            with pytest.raises(ValueError, match="over"):
                tablut_state(record)
            continue
        state = tablut_state(record)
        expected = {f"{origin}-{to}": (taken, turn) for origin, to, taken, turn in record["moves"]}
        assert sorted(state.legal_moves()) == sorted(expected)
        for move, (taken, turn) in expected.items():
            after = state.play(move)
            assert soldiers(after) == soldiers(state) - len(taken)
            if turn in TABLUT_WINNERS:
                assert after.result.winner == TABLUT_WINNERS[turn]
            else:
                assert after.player == turn.lower() or "no move" in after.result.reason
        if "refused" in record:
            with pytest.raises(IllegalMove):
                state.play("-".join(record["refused"][:2]))


def soldiers(state):
    return sum(row.count("W") + row.count("B") for row in state.board)


def test_tabluts_whole_games():
    reasons = set()
    for record in records("tablut", "games.jsonl"):
        if record["cache"] != -1:
            continue
        state = tablut.State()
        for origin, to, _ in record["moves"]:
            state = state.play(f"{origin}-{to}")
        assert "/".join(state.board) == record["final_board"]
        assert state.result.winner == TABLUT_WINNERS[record["result"]]
        reasons.add(state.result.reason)
    assert reasons >= {"the king has escaped", "the king is captured", "a position is repeated"}


def test_santorinis_plays():
    for record in records("santorini", "legal.jsonl"):
        plays = record["plays"].split()
        if not plays:
            with pytest.raises(ValueError, match="over"):
                santorini_state(record)
            continue
        state = santorini_state(record)
        assert state.legal_moves() == plays
        after = state.play(plays[record["sample"]["index"]])
        cells = record["sample"]["after"]
        assert after.heights == [[c if isinstance(c, int) else c[0] for c in row] for row in cells]


def test_parcheesis_turns():
    for record in records("parcheesi", "turns.jsonl"):
        assert len(parcheesi_state(record).legal_moves()) == record["ends"]


def test_parcheesis_verdicts():
    for record in records("parcheesi", "verdicts.jsonl"):
        # The notation cannot move another colour's pawn.
        if any(step[1] != record["color"] for step in record["moves"]):
            assert not record["legal"]
            continue
        state = parcheesi_state(record)
        turn = " ".join(map(parcheesi_step, record["moves"])) or "pass"
        if not record["legal"]:
            with pytest.raises(IllegalMove):
                state.play(turn)
        elif state.play(turn).result is None:
            assert state.play(turn).to_notation().split()[0] == record["after"]


def parcheesi_step(step):
    kind, _, pawn, *numbers = step
    if kind == "enter":
        return f"{pawn}:enter"
    return f"{pawn}:{'r' if kind == 'home' else ''}{numbers[0]}+{numbers[1]}"
