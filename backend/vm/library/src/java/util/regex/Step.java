package java.util.regex;

import java.util.function.IntPredicate;

/** A step of a backtracking match. It succeeds only if all the steps after it do. */
abstract class Step {
    Step next;

    abstract boolean match(Matcher matcher, int at);

    /** Consumes nothing; joins branches. */
    static final class Empty extends Step {
        boolean match(Matcher matcher, int at) {
            return next.match(matcher, at);
        }
    }

    /** The end of the pattern, or of a look-around. */
    static final class Accept extends Step {
        boolean match(Matcher matcher, int at) {
            if (matcher.requiredEnd >= 0 && at != matcher.requiredEnd) return false;
            matcher.reached = at;
            return true;
        }
    }

    /** A run of characters from a set; a loop rather than recursion, so that long runs need no stack. */
    static final class Run extends Step {
        final IntPredicate set;
        int min = 1;
        int max = 1;
        boolean lazy;
        boolean possessive;

        Run(IntPredicate set) {
            this.set = set;
        }

        boolean match(Matcher matcher, int at) {
            String text = matcher.text;
            int count = 0;
            while (true) {
                if (lazy && count >= min && next.match(matcher, at + count)) return true;
                if (count == max || at + count == text.length() || !set.test(text.charAt(at + count))) break;
                count++;
            }
            if (lazy) return false;
            for (int least = possessive ? Math.max(min, count) : min; count >= least; count--) {
                if (next.match(matcher, at + count)) return true;
            }
            return false;
        }
    }

    /** Tries one alternative, then the other. */
    static final class Choice extends Step {
        private final Step first;

        Choice(Step first, Step second) {
            this.first = first;
            next = second;
        }

        boolean match(Matcher matcher, int at) {
            return first.match(matcher, at) || next.match(matcher, at);
        }
    }

    /** Records where a group starts or ends. */
    static final class Mark extends Step {
        private final int slot;

        Mark(int slot) {
            this.slot = slot;
        }

        boolean match(Matcher matcher, int at) {
            int saved = matcher.bounds[slot];
            matcher.bounds[slot] = at;
            if (next.match(matcher, at)) return true;
            matcher.bounds[slot] = saved;
            return false;
        }
    }

    /** Repeats a body, whose last step leads to this loop's {@code again}. */
    static final class Loop extends Step {
        private final int id;
        private final Step body;
        private final int min;
        private final int max;
        private final boolean lazy;
        final Step again = new Step() {
            boolean match(Matcher matcher, int at) {
                int rounds = matcher.loopRounds[id];
                // A round that consumed nothing would repeat for ever.
                return at == matcher.loopStarts[id] && rounds >= min ? Loop.this.next.match(matcher, at)
                                                                     : proceed(matcher, at, rounds);
            }
        };

        Loop(int id, Step body, int min, int max, boolean lazy) {
            this.id = id;
            this.body = body;
            this.min = min;
            this.max = max;
            this.lazy = lazy;
        }

        boolean match(Matcher matcher, int at) {
            return proceed(matcher, at, 0);
        }

        boolean proceed(Matcher matcher, int at, int rounds) {
            if (lazy && rounds >= min && next.match(matcher, at)) return true;
            if (rounds < max) {
                int savedRounds = matcher.loopRounds[id];
                int savedStart = matcher.loopStarts[id];
                matcher.loopRounds[id] = rounds + 1;
                matcher.loopStarts[id] = at;
                if (body.match(matcher, at)) return true;
                matcher.loopRounds[id] = savedRounds;
                matcher.loopStarts[id] = savedStart;
            }
            return !lazy && rounds >= min && next.match(matcher, at);
        }
    }

    /** Look-ahead and look-behind. */
    static final class Look extends Step {
        private final Step body;
        private final boolean behind;
        private final boolean wanted;

        Look(Step body, boolean behind, boolean wanted) {
            this.body = body;
            this.behind = behind;
            this.wanted = wanted;
        }

        boolean match(Matcher matcher, int at) {
            int savedEnd = matcher.requiredEnd;
            matcher.requiredEnd = behind ? at : -1;
            boolean found = body.match(matcher, at);
            for (int start = at - 1; behind && !found && start >= 0; start--) found = body.match(matcher, start);
            matcher.requiredEnd = savedEnd;
            return found == wanted && next.match(matcher, at);
        }
    }

    /** The text that a group matched, once more. */
    static final class BackReference extends Step {
        private final int group;
        private final boolean ignoreCase;

        BackReference(int group, boolean ignoreCase) {
            this.group = group;
            this.ignoreCase = ignoreCase;
        }

        boolean match(Matcher matcher, int at) {
            if (group > matcher.groupCount() || matcher.bounds[2 * group + 1] < 0) return false;
            int start = matcher.bounds[2 * group];
            int length = matcher.bounds[2 * group + 1] - start;
            return matcher.text.regionMatches(ignoreCase, at, matcher.text, start, length)
                    && next.match(matcher, at + length);
        }
    }

    /** A condition on the position, named by its character in the pattern. */
    static final class Anchor extends Step {
        private final char kind;

        Anchor(char kind) {
            this.kind = kind;
        }

        boolean match(Matcher matcher, int at) {
            return holds(matcher.text, at) && next.match(matcher, at);
        }

        private boolean holds(String text, int at) {
            switch (kind) {
                case 'A':
                    return at == 0;
                case 'z':
                    return at == text.length();
                case 'Z':
                    return at == text.length() || (at == text.length() - 1 && text.charAt(at) == '\n');
                case '^':
                    return at < text.length() && (at == 0 || text.charAt(at - 1) == '\n');
                case '$':
                    return at == text.length() || text.charAt(at) == '\n';
                default:
                    return (isWord(text, at - 1) != isWord(text, at)) == (kind == 'b');
            }
        }

        private static boolean isWord(String text, int at) {
            return at >= 0 && at < text.length()
                    && (text.charAt(at) == '_' || Character.isLetterOrDigit(text.charAt(at)));
        }
    }
}
