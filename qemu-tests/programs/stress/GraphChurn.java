// Checks that a randomly rewired graph of mixed objects keeps its checksum while many heaps' worth of garbage is collected.
// run: -Xmx32m
// stress: 100000
import java.util.*;

public class GraphChurn {
    static class Node { byte tag; Node left; long value; Object payload; short small; }
    static class Wide extends Node { double real; Node right; int extra; }

    static long state = 1;

    static int next(int bound) {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 33) % bound;
    }

    static Node make(int i) {
        Node n = i % 3 == 0 ? new Wide() : new Node();
        n.tag = (byte) i;
        n.small = (short) -i;
        n.value = state;
        if (n instanceof Wide w) { w.real = i / 8.0; w.extra = ~i; }
        n.payload = switch (i % 4) {
            case 0 -> { byte[] b = new byte[next(400)]; Arrays.fill(b, (byte) i); yield b; }
            case 1 -> Integer.toString(i);
            case 2 -> new long[] {state, 0, -1};
            default -> null;
        };
        return n;
    }

    static String checksum(Node[] roots) {
        Map<Node, Integer> numbers = new IdentityHashMap<>();
        List<Node> work = new ArrayList<>(Arrays.asList(roots));
        long hash = 0;
        while (!work.isEmpty()) {
            Node n = work.removeLast();
            if (n == null) continue;
            Integer seen = numbers.putIfAbsent(n, numbers.size());
            if (seen != null) { hash = hash * 31 + seen; continue; }
            hash = hash * 31 + n.tag + n.small + n.value + Arrays.deepHashCode(new Object[] {n.payload});
            work.add(n.left);
            if (n instanceof Wide w) { hash += (long) w.real ^ w.extra; work.add(w.right); }
        }
        return numbers.size() + " nodes, " + hash;
    }

    public static void main(String[] args) {
        Node[] roots = new Node[4000];
        for (int i = 0; i < roots.length; i++) roots[i] = make(i);
        for (int i = 1; i <= 2_000_000; i++) {
            Node fresh = make(i), other = roots[next(roots.length)];
            if (i % 2 == 0) fresh.left = other;
            if (other instanceof Wide w) w.right = i % 5 == 0 ? fresh : null;
            if (i % 7 == 0) other.left = null;
            roots[next(roots.length)] = fresh;
            if (i % 400_000 == 0) System.out.println(checksum(roots));
        }
    }
}
