package rimage.rt.open;

import java.util.ArrayList;

/** Takes apart the descriptors of a class file, which the parser has checked. */
final class Descriptors {
    private Descriptors() {}

    /** The descriptors of a method's parameters, and then of its result. */
    static ArrayList<String> parts(String descriptor) {
        ArrayList<String> parts = new ArrayList<>();
        for (int start = 1, end; start < descriptor.length(); start = end) {
            start += descriptor.charAt(start) == ')' ? 1 : 0;
            for (end = start; descriptor.charAt(end) == '['; end++) {}
            end = descriptor.charAt(end) == 'L' ? descriptor.indexOf(';', end) + 1 : end + 1;
            parts.add(descriptor.substring(start, end));
        }
        return parts;
    }

    /** A type's first letter, with {@code L} for an array too. */
    static char letter(String descriptor) {
        return descriptor.charAt(0) == '[' ? 'L' : descriptor.charAt(0);
    }

    /** The letter of each argument, and then of the result. */
    static char[] letters(String descriptor, boolean hasReceiver) {
        ArrayList<String> parts = parts(descriptor);
        int first = hasReceiver ? 1 : 0;
        char[] letters = new char[first + parts.size()];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = i < first ? 'L' : letter(parts.get(i - first));
        }
        return letters;
    }

    static int size(char letter) {
        return switch (letter) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'J', 'D' -> 8;
            default -> 4;
        };
    }

    static Class<?> primitive(char letter) {
        return switch (letter) {
            case 'Z' -> boolean.class;
            case 'B' -> byte.class;
            case 'C' -> char.class;
            case 'S' -> short.class;
            case 'I' -> int.class;
            case 'J' -> long.class;
            case 'F' -> float.class;
            case 'D' -> double.class;
            default -> void.class;
        };
    }

    /** Spells a type as source code does. */
    static String spell(String descriptor) {
        return switch (descriptor.charAt(0)) {
            case '[' -> spell(descriptor.substring(1)) + "[]";
            case 'L' -> descriptor.substring(1, descriptor.length() - 1).replace('/', '.');
            default -> primitive(descriptor.charAt(0)).getName();
        };
    }

    /** Spells a method as HotSpot's errors do: {@code int java.lang.String.indexOf(int, int)}. */
    static String spell(String name, String descriptor) {
        ArrayList<String> parts = parts(descriptor);
        StringBuilder text = new StringBuilder(spell(parts.removeLast())).append(' ').append(name).append('(');
        for (int i = 0; i < parts.size(); i++) {
            text.append(i == 0 ? "" : ", ").append(spell(parts.get(i)));
        }
        return text.append(')').toString();
    }

    static boolean lists(String[] names, String name) {
        for (String listed : names) {
            if (listed.equals(name)) {
                return true;
            }
        }
        return false;
    }
}
