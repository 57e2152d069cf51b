// The moves that have been tried on the analysis board, as a tree.
//
// An address holds the tree as its moves, separated by `;`. Brackets enclose an alternative to the
// move before them, as in `a;b;(;c;d;);e`. It names the current move by its place in that order.

const SEPARATOR = ";";

/**
 * @typedef {object} MoveNode
 * @property {string} move In the game's notation. The root has none.
 * @property {MoveNode | null} parent
 * @property {MoveNode[]} children The first goes on with this line, and the others are variations.
 * @property {number} number Counted from 1 after the root.
 */

/** @typedef {MoveNode | Line} LineItem */
/** @typedef {LineItem[]} Line Its moves, with each variation after the move that it replaces. */

class Variations {
  /** @type {MoveNode} */
  root = { move: "", parent: null, children: [], number: 0 };
  current = this.root;

  /**
   * @param {string} text The tree, as an address holds it.
   * @param {number} place The current move's place in it, from 1.
   */
  constructor(text = "", place = 0) {
    /** @type {MoveNode[]} */
    const interrupted = [];
    for (const word of text.split(SEPARATOR).filter(Boolean)) {
      if (word === "(") {
        interrupted.push(this.current);
        this.back();
      } else if (word === ")") {
        this.current = interrupted.pop() ?? this.current;
      } else {
        this.play(word);
      }
    }
    this.current = nodesOf(this.mainLine())[place - 1] ?? this.root;
  }

  /** The moves from the root to the current one. */
  get moves() {
    const moves = [];
    for (let node = this.current; node.parent; node = node.parent) moves.push(node.move);
    return moves.reverse();
  }

  /** @param {string} move One that is already in the tree is not added again. */
  play(move) {
    const parent = this.current;
    const known = parent.children.find((child) => child.move === move);
    this.current = known ?? { move, parent, children: [], number: parent.number + 1 };
    if (!known) parent.children.push(this.current);
  }

  back() {
    this.current = this.current.parent ?? this.current;
  }

  forward() {
    this.current = this.current.children[0] ?? this.current;
  }

  toEnd() {
    while (this.current.children.length > 0) this.forward();
  }

  /** @param {1 | -1} step Goes to the next or the previous alternative to the current move. */
  switchVariation(step) {
    const alternatives = this.current.parent?.children ?? [];
    this.current = alternatives[alternatives.indexOf(this.current) + step] ?? this.current;
  }

  /** Removes the current move, and all that follows it. */
  deleteCurrent() {
    const deleted = this.current;
    this.back();
    this.current.children = this.current.children.filter((child) => child !== deleted);
  }

  mainLine() {
    return lineAfter(this.root);
  }

  /** What the constructor reads. */
  toAddress() {
    const line = this.mainLine();
    const place = nodesOf(line).indexOf(this.current) + 1;
    return { moves: wordsOf(line).join(SEPARATOR), at: place > 0 ? `${place}` : "" };
  }
}

/**
 * @param {MoveNode} start
 * @returns {Line}
 */
function lineAfter(start) {
  /** @type {Line} */
  const line = [];
  for (let node = start; node.children.length > 0; node = node.children[0]) {
    const [next, ...alternatives] = node.children;
    line.push(next, ...alternatives.map((other) => [other, ...lineAfter(other)]));
  }
  return line;
}

/**
 * @param {Line} line
 * @returns {MoveNode[]}
 */
function nodesOf(line) {
  return line.flatMap((item) => (Array.isArray(item) ? nodesOf(item) : [item]));
}

/**
 * @param {Line} line
 * @returns {string[]}
 */
function wordsOf(line) {
  return line.flatMap((item) => (Array.isArray(item) ? ["(", ...wordsOf(item), ")"] : [item.move]));
}

export { Variations };
