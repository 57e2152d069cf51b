import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A Santorini player that steps aside and builds behind it: java Player PORT [garbage|hoard]. */
public class Player {
    static final Pattern CELL = Pattern.compile("(\\d)(?:,\\s*\"(\\w+)\")?");
    static final String[] DIRECTIONS = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    static final int[][] STEPS = {{-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}};
    static final List<byte[]> kept = new ArrayList<>();
    static String color;

    record Cell(int height, String worker) {}

    public static void main(String[] arguments) throws Exception {
        File.createTempFile("player", null);
        if (arguments.length > 1) {
            allocate(arguments[1].equals("hoard"));
        }

        Socket link = new Socket("localhost", Integer.parseInt(arguments[0]));
        var questions = new BufferedReader(new InputStreamReader(link.getInputStream()));
        var answers = new PrintWriter(link.getOutputStream(), true);
        questions.lines().map(Player::answer).forEach(answers::println);
    }

    static void allocate(boolean keepsAll) {
        for (int block = 0; block < 8000; block++) {
            if (!keepsAll) {
                kept.clear();
            }
            kept.add(new byte[1 << 16]);
        }
    }

    static String answer(String question) {
        List<Cell> board = CELL.matcher(question).results()
                .map(cell -> new Cell(Integer.parseInt(cell.group(1)), cell.group(2)))
                .toList();
        if (question.contains("Place")) {
            color = question.split("\"")[3];
            List<String> free = new ArrayList<>();
            for (int square = 0; free.size() < 2; square++) {
                if (board.get(square).worker == null) {
                    free.add("[0," + square + "]");
                }
            }
            return free.toString();
        }
        if (question.startsWith("[\"Play\"")) {
            return move(board);
        }
        return question.contains("Register") ? "\"java\"" : "\"OK\"";
    }

    static String move(List<Cell> board) {
        for (int square = 0; square < 25; square++) {
            Cell from = board.get(square);
            for (int way = 0; way < 8 && from.worker != null && from.worker.startsWith(color); way++) {
                int row = square / 5 + STEPS[way][0];
                int column = square % 5 + STEPS[way][1];
                if (row < 0 || row > 4 || column < 0 || column > 4) {
                    continue;
                }
                Cell to = board.get(row * 5 + column);
                if (to.worker == null && to.height <= Math.min(3, from.height + 1)) {
                    String build = to.height == 3 ? "" : ",\"" + DIRECTIONS[(way + 4) % 8] + "\"";
                    return "[\"" + from.worker + "\",[\"" + DIRECTIONS[way] + "\"" + build + "]]";
                }
            }
        }
        return "[]";
    }
}
