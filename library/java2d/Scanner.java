package rimage.rt.java2d;

import java.util.Arrays;

/** Lists the runs of pixels whose centres lie inside a set of edges, from the top down. */
final class Scanner {
    int left;
    int top;
    int right;
    int bottom;
    boolean isEvenOdd;
    /** Once the scan has begun: finished edges, then those that cross the row from left to right, then later ones. */
    private Edge[] edges = new Edge[16];
    private int count;
    private int firstActive;
    private int firstWaiting;
    private int next;
    private boolean hasBegun;
    private int row;

    /** Positions have 31 bits of fraction. */
    private static final class Edge implements Comparable<Edge> {
        int top;
        int bottom;
        int winding;
        long start;
        long step;
        int x;

        @Override
        public int compareTo(Edge other) {
            return top != other.top ? Integer.compare(top, other.top)
                    : x != other.x ? Integer.compare(x, other.x) : Integer.compare(bottom, other.bottom);
        }
    }

    void add(float x0, float y0, float x1, float y1) {
        if (y0 > y1) {
            add(x1, y1, x0, y0, -1);
        } else {
            add(x0, y0, x1, y1, 1);
        }
    }

    private void add(float x0, float y0, float x1, float y1, int winding) {
        int first = (int) Math.ceil(y0 - 0.5f);
        int end = (int) Math.ceil(y1 - 0.5f);
        if (first >= end || first >= bottom || end <= top) {
            return;
        }
        float slope = (x1 - x0) / (y1 - y0);
        float crossing = x0 + (first + 0.5f - y0) * (x1 - x0) / (y1 - y0);
        Edge edge = new Edge();
        edge.top = first;
        edge.bottom = end;
        edge.winding = winding;
        edge.x = (int) Math.ceil(crossing - 0.5f);
        edge.start = fixed(edge.x, crossing - (edge.x - 0.5f));
        edge.step = fixed((int) Math.floor(slope), slope - Math.floor(slope));
        if (count == edges.length) {
            edges = Arrays.copyOf(edges, 2 * count);
        }
        edges[count++] = edge;
    }

    private static long fixed(int whole, double fraction) {
        return ((long) whole << 31) + (int) (fraction * Integer.MAX_VALUE);
    }

    private void begin() {
        if (!hasBegun) {
            hasBegun = true;
            Arrays.sort(edges, 0, count);
            row = top - 1;
        }
    }

    void skipDownTo(int y) {
        begin();
        if (row < y) {
            row = y - 1;
            next = firstWaiting;
        }
    }

    boolean nextSpan(int[] box) {
        begin();
        while (next < firstWaiting || nextRow()) {
            int start = Math.max(left, edges[next].x);
            int winding = 0;
            do {
                winding = isEvenOdd ? winding ^ 1 : winding + edges[next].winding;
                next++;
            } while (winding != 0 && next < firstWaiting);
            // The edges to the right of the area were never added.
            int end = winding != 0 ? right : Math.min(right, edges[next - 1].x);
            if (start < end) {
                box[0] = start;
                box[1] = row;
                box[2] = end;
                box[3] = row + 1;
                return true;
            }
        }
        return false;
    }

    /** Moves to the next row that edges cross. */
    private boolean nextRow() {
        do {
            if (firstActive == count || row >= bottom - 1) {
                return false;
            }
            row = firstActive == firstWaiting ? Math.max(row + 1, edges[firstWaiting].top) : row + 1;
            while (firstWaiting < count && edges[firstWaiting].top <= row) {
                firstWaiting++;
            }
            int kept = firstWaiting;
            for (int i = firstWaiting - 1; i >= firstActive; i--) {
                if (edges[i].bottom > row) {
                    edges[--kept] = edges[i];
                }
            }
            firstActive = kept;
        } while (firstActive == firstWaiting);
        for (int i = firstActive; i < firstWaiting; i++) {
            Edge edge = edges[i];
            edge.x = (int) (edge.start + edge.step * ((long) row - edge.top) >> 31);
            int place = i;
            for (; place > firstActive && edges[place - 1].x > edge.x; place--) {
                edges[place] = edges[place - 1];
            }
            edges[place] = edge;
        }
        next = firstActive;
        return true;
    }
}
