// Checks that collecting a five-million-node linked list needs no deep recursion and keeps its order.
// run: -Xmx512m
// stress: 300000
public class LongList {
    static class Node {
        final int value;
        Node next;
        Node(int value, Node next) { this.value = value; this.next = next; }
    }

    static void report(String when, Node head) {
        long count = 0, hash = 0;
        for (Node n = head; n != null; n = n.next) { count++; hash = hash * 31 + n.value; }
        System.out.println(when + " " + count + " " + hash);
    }

    public static void main(String[] args) {
        Node head = null;
        for (int i = 0; i < 5_000_000; i++) head = new Node(i, head);
        System.gc();
        report("built", head);

        Node reversed = null;
        while (head != null) {
            Node rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        report("reversed", reversed);

        for (Node n = reversed; n != null && n.next != null; n = n.next) {
            n.next = n.value % 1000 == 0 ? new Node(-n.value - 1, n.next.next) : n.next.next;
        }
        System.gc();
        report("thinned", reversed);
    }
}
