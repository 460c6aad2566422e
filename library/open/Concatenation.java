package rimage.rt.open;

/** A call site of {@code StringConcatFactory}, for which the JDK would generate a class. */
final class Concatenation extends Routine {
    private static final char ARGUMENT = '\1', CONSTANT = '\2';

    private final char[] letters;
    /** The text before each argument, and after the last. */
    private final String[] texts;

    private Concatenation(char[] letters, String[] texts) {
        this.letters = letters;
        this.texts = texts;
    }

    /** Returns null if the site is not a sound use of {@code makeConcatWithConstants}. */
    static Concatenation of(String bootstrap, String descriptor, Object[] constants) {
        if (!bootstrap.equals("makeConcatWithConstants") || !descriptor.endsWith(")Ljava/lang/String;")
                || constants.length == 0 || !(constants[0] instanceof String recipe)) {
            return null;
        }
        char[] letters = Descriptors.letters(descriptor, false);
        String[] texts = new String[letters.length];
        StringBuilder text = new StringBuilder();
        int argument = 0;
        int constant = 1;
        for (char next : recipe.toCharArray()) {
            if (next == ARGUMENT ? argument == texts.length - 1 : next == CONSTANT && constant == constants.length) {
                return null;
            } else if (next == ARGUMENT) {
                texts[argument++] = text.toString();
                text.setLength(0);
            } else if (next == CONSTANT) {
                text.append(constants[constant++]);
            } else {
                text.append(next);
            }
        }
        texts[argument] = text.toString();
        return argument == texts.length - 1 && constant == constants.length ? new Concatenation(letters, texts) : null;
    }

    @Override
    void invoke(Frame caller, long[] code, int at) {
        StringBuilder text = new StringBuilder(64).append(texts[0]);
        for (int i = 0; i < texts.length - 1; i++) {
            switch (letters[i]) {
                case 'B', 'S', 'I', 'J' -> text.append(Thunk.argumentLong(caller, code, at, i));
                default -> text.append(caller.argument(code, at, i, letters[i]));
            }
            text.append(texts[i + 1]);
        }
        Thunk.resultRef(caller, code, at, text.toString());
    }
}
