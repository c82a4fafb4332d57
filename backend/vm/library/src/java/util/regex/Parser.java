package java.util.regex;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/** Turns a regular expression into a graph of steps. */
final class Parser {
    private static final String[] NAMED_SETS = {"Alpha", "azAZ", "Digit", "09", "Alnum", "azAZ09", "Upper", "AZ",
            "Lower", "az", "Punct", "!/:@[`{~", "Space", "\t\r  ", "XDigit", "09afAF"};

    private final String regex;
    private int flags;
    private int position;
    int groupCount;
    int loopCount;
    final Map<String, Integer> groupNames = new HashMap<>();

    /** A piece of the graph with one way in and one way out. */
    private static final class Piece {
        final Step first;
        final Step last;

        Piece(Step first, Step last) {
            this.first = first;
            this.last = last;
        }

        Piece(Step only) {
            this(only, only);
        }

        Piece then(Piece other) {
            last.next = other.first;
            return new Piece(first, other.last);
        }
    }

    Parser(String regex, int flags) {
        this.regex = regex;
        this.flags = flags;
    }

    Step parse() {
        Piece whole = alternatives();
        if (position < regex.length()) throw error("Unmatched closing ')'");
        return whole.then(new Piece(new Step.Accept())).first;
    }

    private Piece alternatives() {
        Piece left = new Piece(new Step.Empty());
        while (position < regex.length() && !sees("|") && !sees(")")) left = left.then(quantified());
        if (!accept("|")) return left;
        Piece right = alternatives();
        Piece join = new Piece(new Step.Empty());
        return new Piece(new Step.Choice(left.then(join).first, right.then(join).first), join.last);
    }

    private Piece quantified() {
        Piece atom = atom();
        int min = 0;
        int max = Integer.MAX_VALUE;
        if (accept("+")) {
            min = 1;
        } else if (accept("?")) {
            max = 1;
        } else if (accept("{")) {
            min = number();
            if (!accept(",")) {
                max = min;
            } else if (!sees("}")) {
                max = number();
            }
            if (!accept("}")) throw error("Unclosed counted closure");
            if (max < min) throw error("Illegal repetition range");
        } else if (!accept("*")) {
            return atom;
        }
        boolean lazy = accept("?");
        if (atom.first instanceof Step.Run) {
            Step.Run run = (Step.Run) atom.first;
            run.min = min;
            run.max = max;
            run.lazy = lazy;
            run.possessive = !lazy && accept("+");
            return atom;
        }
        Step.Loop loop = new Step.Loop(loopCount++, atom.first, min, max, lazy);
        atom.last.next = loop.again;
        return new Piece(loop);
    }

    private Piece atom() {
        char c = read();
        switch (c) {
            case '(':
                return group();
            case '[':
                return new Piece(new Step.Run(bracketedSet()));
            case '.':
                return new Piece(
                        new Step.Run(ranges(has(Pattern.DOTALL) ? "" : "\n\n\r\r\u0085\u0085\u2028\u2029").negate()));
            case '^':
                return new Piece(new Step.Anchor(has(Pattern.MULTILINE) ? '^' : 'A'));
            case '$':
                return new Piece(new Step.Anchor(has(Pattern.MULTILINE) ? '$' : 'Z'));
            case '*':
            case '+':
            case '?':
                throw error("Dangling meta character '" + c + "'");
            case '{':
                throw error("Illegal repetition");
            case '\\':
                return escape();
            default:
                return literal(c);
        }
    }

    private Piece literal(char c) {
        return new Piece(new Step.Run(ranges(new String(new char[] {c, c}))));
    }

    private Piece group() {
        int outerFlags = flags;
        Piece piece;
        if (accept("?=") || accept("?!") || accept("?<=") || accept("?<!")) {
            boolean behind = regex.charAt(position - 2) == '<';
            boolean wanted = regex.charAt(position - 1) == '=';
            piece = new Piece(new Step.Look(alternatives().then(new Piece(new Step.Accept())).first, behind, wanted));
        } else if (sees("?<") || !accept("?")) {
            int group = ++groupCount;
            if (accept("?<")) groupNames.put(readUntil(">"), group);
            piece = new Piece(new Step.Mark(2 * group))
                            .then(alternatives())
                            .then(new Piece(new Step.Mark(2 * group + 1)));
        } else {
            while (!accept(":")) {
                if (accept(")")) return new Piece(new Step.Empty());
                char letter = read();
                if ("ims".indexOf(letter) < 0) throw error("Unknown inline modifier");
                flags |= letter == 'i' ? Pattern.CASE_INSENSITIVE : letter == 'm' ? Pattern.MULTILINE : Pattern.DOTALL;
            }
            piece = alternatives();
        }
        if (!accept(")")) throw new PatternSyntaxException("Unclosed group", regex, position);
        flags = outerFlags;
        return piece;
    }

    private Piece escape() {
        IntPredicate set = escapedSet();
        if (set != null) return new Piece(new Step.Run(set));
        char c = read();
        if ("AzZbB".indexOf(c) >= 0) return new Piece(new Step.Anchor(c));
        if (c >= '1' && c <= '9') return new Piece(new Step.BackReference(c - '0', has(Pattern.CASE_INSENSITIVE)));
        if (c == 'R') return new Parser("\r\n|[\n-\r\u0085\u2028\u2029]", 0).alternatives();
        if (c != 'Q') return literal(escapedChar(c));
        Piece quoted = new Piece(new Step.Empty());
        while (position < regex.length() && !accept("\\E")) quoted = quoted.then(literal(read()));
        return quoted;
    }

    private char escapedChar(char c) {
        int control = "tnrf".indexOf(c);
        if (control >= 0) return "\t\n\r\f".charAt(control);
        if (c == 'x' || c == 'u') {
            int value = 0;
            for (int left = c == 'x' ? 2 : 4; left > 0; left--) {
                int digit = Character.digit(read(), 16);
                if (digit < 0) throw error("Illegal hexadecimal escape sequence");
                value = value * 16 + digit;
            }
            return (char) value;
        }
        if (Character.isLetterOrDigit(c)) throw error("Illegal/unsupported escape sequence");
        return c;
    }

    /** The set named after a backslash, or null if something else follows it. */
    private IntPredicate escapedSet() {
        char c = read();
        IntPredicate set;
        switch (Character.toLowerCase(c)) {
            case 'd':
                set = ranges("09");
                break;
            case 's':
                set = ranges("\t\r  ");
                break;
            case 'w':
                set = ranges("azAZ09__");
                break;
            case 'p':
                set = namedSet(accept("{") ? readUntil("}") : String.valueOf(read()));
                break;
            default:
                position--;
                return null;
        }
        return Character.isUpperCase(c) ? set.negate() : set;
    }

    private IntPredicate namedSet(String name) {
        for (int i = 0; i < NAMED_SETS.length; i += 2) {
            if (NAMED_SETS[i].equals(name)) return ranges(NAMED_SETS[i + 1]);
        }
        boolean upper = name.equals("Lu");
        boolean lower = name.equals("Ll");
        if (!upper && !lower && !name.equals("L")) throw error("Unknown character property name {" + name + "}");
        return new IntPredicate() {
            public boolean test(int c) {
                return upper ? Character.isUpperCase(c) : lower ? Character.isLowerCase(c) : Character.isLetter(c);
            }
        };
    }

    private IntPredicate bracketedSet() {
        boolean negated = accept("^");
        IntPredicate set = setMember();
        while (!accept("]")) {
            if (accept("&&")) {
                set = set.and(bracketedSet());
                break;
            }
            set = set.or(setMember());
        }
        return negated ? set.negate() : set;
    }

    private IntPredicate setMember() {
        if (position == regex.length()) throw error("Unclosed character class");
        char low = read();
        if (low == '[') return bracketedSet();
        if (low == '\\') {
            IntPredicate set = escapedSet();
            if (set != null) return set;
            low = escapedChar(read());
        }
        char high = low;
        if (!sees("-]") && accept("-")) high = accept("\\") ? escapedChar(read()) : read();
        if (high < low) throw error("Illegal character range");
        return ranges(new String(new char[] {low, high}));
    }

    /** The characters between the pairs of inclusive bounds. */
    private IntPredicate ranges(String bounds) {
        boolean ignoreCase = has(Pattern.CASE_INSENSITIVE);
        char[] pairs = bounds.toCharArray();
        return new IntPredicate() {
            public boolean test(int c) {
                return contains(c) || (ignoreCase && c < 128 && Character.isLetter(c) && contains(c ^ 0x20));
            }
            private boolean contains(int c) {
                for (int i = 0; i < pairs.length; i += 2) {
                    if (c >= pairs[i] && c <= pairs[i + 1]) return true;
                }
                return false;
            }
        };
    }

    private int number() {
        int start = position;
        while (position < regex.length() && Character.isDigit(regex.charAt(position))) position++;
        if (position == start) throw error("Illegal repetition");
        return Integer.parseInt(regex.substring(start, position));
    }

    private String readUntil(String end) {
        StringBuilder text = new StringBuilder();
        while (!accept(end)) text.append(read());
        return text.toString();
    }

    private char read() {
        if (position == regex.length()) throw error("Unexpected end of the pattern");
        return regex.charAt(position++);
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private boolean sees(String text) {
        return regex.startsWith(text, position);
    }

    private boolean accept(String text) {
        if (!sees(text)) return false;
        position += text.length();
        return true;
    }

    private PatternSyntaxException error(String description) {
        return new PatternSyntaxException(description, regex, position - 1);
    }
}
