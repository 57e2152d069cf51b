// The JSON that the server sends. Each type mirrors the Rust type of the same name, most of which
// are in `src/responses.rs`. Only the type checker reads this file.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[shape: string, at: Point]} Sprite A shape of the backdrop, and where it stands. */
/** @typedef {[from: Point, to: Point]} Trail One part of a move, drawn as an arrow. */

/**
 * All that is needed to draw any board of one game.
 * @typedef {object} BoardLayout
 * @property {string} game
 * @property {string[]} seats
 * @property {string} backdrop The empty board as an SVG document, with the shapes of the pieces.
 * @property {SpotView[]} spots
 * @property {string[]} rules A paragraph at a time.
 * @property {[shape: string, meaning: string][]} legend
 * @property {number} shape_size The side of a square into which each shape fits.
 */

/**
 * A rectangle of the board that a person can pick.
 * @typedef {object} SpotView
 * @property {string} name
 * @property {Point} at Its middle.
 * @property {Point} size
 */

/**
 * What stands on the board.
 * @typedef {object} SceneView
 * @property {Sprite[]} pieces
 * @property {Sprite[]} props What is not part of the position, such as dice.
 * @property {Trail[]} trails
 */

/**
 * What the page offers for one game, such as Tablut.
 * @typedef {BoardLayout & {
 *   opponents: string[],
 *   strategy: string | null,
 *   tools: ToolView[] | null,
 *   ports: number[] | null,
 *   example: ExampleMessage,
 * }} GameInfo
 */

/**
 * Something that the editor can put on the board.
 * @typedef {object} ToolView
 * @property {string} name
 * @property {string | null} shape
 */

/**
 * A request for a move, and its board.
 * @typedef {object} ExampleMessage
 * @property {string | null} message
 * @property {SceneView | null} scene
 */

/**
 * One player's part in a game.
 * @typedef {object} SeatRecord
 * @property {string} seat
 * @property {string} player
 * @property {"win" | "draw" | "loss"} score
 * @property {{ kind: string, reason: string } | null} forfeit
 * @property {string | null} warning
 */

/**
 * A live or stored game, without its moves. Only a live game has `note` and `turn`.
 * @typedef {object} GameSummary
 * @property {string} id
 * @property {number | null} number Its number in the store, once it is there.
 * @property {string} game
 * @property {string | null} place Where a live game is played, or the tournament of a stored one.
 * @property {number} started_ms 0 on a site that keeps it secret.
 * @property {SeatRecord[]} seats
 * @property {boolean} is_scored
 * @property {boolean} is_over
 * @property {string | null} [note]
 * @property {number | null} [turn] The id of the turn, while a person is to move.
 */

/**
 * One page of the stored games, the newest first.
 * @typedef {object} GameList
 * @property {GameSummary[]} games
 * @property {boolean} has_more
 */

/**
 * A game's summary, and its frames since the previous update.
 * @typedef {GameSummary & { frames: FrameView[] }} GameUpdate
 */

/**
 * One step in the replay of a game. A frame that only shows a new board has no optional property.
 * @typedef {object} FrameView
 * @property {string} text
 * @property {string} sent
 * @property {SceneView | null} scene
 * @property {string} [seat]
 * @property {string} [received]
 * @property {number} [micros]
 * @property {string | null} [warning]
 * @property {string | null} [fault]
 * @property {number} [number] Its number among the moves, from 1. Only a move has the rest.
 * @property {string | null} [position] The position before it, in the game's notation.
 * @property {string | null} [played] The move in that notation, if it is legal.
 * @property {string | null} [reason_for_end]
 * @property {number} [score] A strategy's own score for its move.
 * @property {string} [note]
 */

/**
 * A move that the engine suggests, and the board after it.
 * @typedef {object} SuggestedMove
 * @property {string} text
 * @property {SceneView | null} scene
 */

/**
 * One line in the stream of a review of all of a player's games.
 * @typedef {{ done: number, total: number }
 *   | { games: number, summary: string, tables: ReportTable[] }} PlayerReviewLine
 */

/**
 * @typedef {object} ReportTable
 * @property {string} title
 * @property {string} explanation
 * @property {string[]} headers
 * @property {{ cells: string[], stored_move: [game: number, move: number] | null }[]} rows
 */

/** @typedef {PositionView | NextPick | { played: string } | StrategyMove} BoardResult */

/**
 * A position on the analysis board.
 * @typedef {object} PositionView
 * @property {string} notation At the end of a game, the last position that had a move.
 * @property {string | null} seat Who is to move, unless the game is over.
 * @property {{ text: string, winner: number | null } | null} ending
 * @property {SceneView | null} scene
 * @property {{ name: string, choices: string[], chosen: number }[]} settings
 */

/**
 * What the user's own strategy would play.
 * @typedef {object} StrategyMove
 * @property {string} chosen
 * @property {Trail[]} trails
 * @property {number | null} score
 * @property {string | null} note
 */

/** @typedef {{ lines: LineView[] }} LinesView The result of one search. */

/**
 * @typedef {object} LineView
 * @property {string[]} moves
 * @property {number[]} chances For each seat.
 * @property {string | null} proof
 * @property {number} depth
 * @property {Trail[]} trails The arrows of its first move.
 */

/**
 * The engine's opinion of one move.
 * @typedef {object} MoveReview
 * @property {number} frame The index of the move's frame.
 * @property {number[] | null} chances Each seat's chance of winning after the move.
 * @property {number | null} loss How much lower the mover's chance is than after `best`.
 * @property {boolean} is_best
 * @property {SuggestedMove} best
 */

/**
 * A seat that a person has been given.
 * @typedef {object} TakenSeat
 * @property {string} id The id of the live game.
 * @property {string} key The secret that is needed to move.
 */

/**
 * The response to an action of a seated person. It is empty if there is nothing more to do.
 * @typedef {NextPick | SuggestedMove | {}} ActionResult
 */

/**
 * A move that needs another pick.
 * @typedef {object} NextPick
 * @property {SceneView} scene
 * @property {string} prompt
 * @property {number[]} options The spots that may be picked, as indexes into the layout's.
 */

/** @typedef {PasteReport | { game: string, problem: string }} PasteResult */

/**
 * What a pasted message asks, and how it is answered.
 * @typedef {object} PasteReport
 * @property {string} game
 * @property {string | null} seat
 * @property {SceneView | null} scene
 * @property {string | null} text
 * @property {string | null} position In the game's notation, if it asks for a move.
 * @property {OurAnswer} ours
 * @property {ReplyVerdict | null} reply
 */

/**
 * Our engine's answer to a pasted message.
 * @typedef {object} OurAnswer
 * @property {string} text
 * @property {string} message The answer as it would be on the wire.
 * @property {SceneView | null} scene
 */

/**
 * What the referee would say of a pasted reply. An unreadable reply has only a `fault`.
 * @typedef {object} ReplyVerdict
 * @property {string | null} fault
 * @property {string} [text]
 * @property {string | null} [warning]
 * @property {SceneView | null} [scene]
 */

/**
 * A tournament in the list of tournaments.
 * @typedef {object} TournamentSummary
 * @property {number} id
 * @property {string} game
 * @property {string} name
 * @property {number} entrants
 */

/**
 * A tournament's standings, with its cross-table.
 * @typedef {object} StandingsView
 * @property {string} tournament
 * @property {string} game
 * @property {number} games
 * @property {number} unplayed
 * @property {StandingsRow[]} players
 * @property {(HeadToHead | null)[][]} cross By row and then by column, in the order of `players`.
 * @property {{ title: string, cells: string[] }[]} [extra_columns] Each has a cell for each player.
 * @property {string[]} [notes] How ranks are decided, and who has left.
 */

/** @typedef {[behind: number, level: number, ahead: number]} HeadToHead */

/**
 * One player's line in the standings.
 * @typedef {object} StandingsRow
 * @property {number} rank
 * @property {string} name
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} forfeits
 * @property {Record<string, number>} forfeits_by_kind
 * @property {number} points
 * @property {{ value: number, low: number | null, high: number | null }} elo An open end is `null`.
 * @property {boolean} mostly_forfeits
 * @property {number} [rounds_won]
 */

/** @typedef {Pick<SeatRecord, "player" | "score"> & Partial<SeatRecord>} SeatResult */

/**
 * What the exported index shows of a game.
 * @typedef {object} IndexedGame
 * @property {number | null} number
 * @property {number} started_ms
 * @property {SeatResult[]} seats
 */

/**
 * The data inside an exported HTML file: the index, or a compressed `ExportedReplay`.
 * @typedef {{ standings: StandingsView, games: IndexedGame[] } | { packed: string }} ExportedData
 */

/**
 * A whole game, with what is needed to draw it.
 * @typedef {object} ExportedReplay
 * @property {BoardLayout} stage
 * @property {GameUpdate} game
 */
