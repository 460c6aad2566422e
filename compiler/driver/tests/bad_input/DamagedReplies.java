package rimage.rt.linux;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;

/** Gives {@link DnsQuery} damaged replies, in the order of calls that the resolver uses. */
class DamagedReplies {
    /** An alias whose name ends in a pointer, and then an address and a name for it. */
    static final String ALIAS = "c00c 0005 0001 00000000 0006 03776562 c00c";
    static final String ADDRESS = "03776562 c00c 0001 0001 00000000 0004 c0000201";
    static final String NAME = "03776562 c00c 000c 0001 00000000 0008 0161 0474657374 00";
    static final int ROUNDS = 100_000;

    public static void main(String[] args) {
        Thread.ofPlatform().daemon().start(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(300_000_000_000L);
            System.err.println("a reply makes the parser hang");
            System.exit(1);
        });
        int answered = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random dice = new Random(seed);
            DnsQuery query = seed % 2 == 0 ? DnsQuery.ofName("a.test", true, false)[0] : DnsQuery.ofAddress(new byte[4]);
            byte[] reply = reply(query.message());
            // The first of each kind stays whole.
            boolean isWhole = seed < 2;
            for (int left = isWhole ? 0 : 1 + dice.nextInt(3); left > 0 && reply.length > 0; left--) {
                int at = dice.nextInt(reply.length);
                switch (dice.nextInt(8)) {
                    case 0 -> reply = Arrays.copyOf(reply, at);
                    case 1, 2 -> reply[at] = (byte) 0xc0;
                    case 3, 4 -> reply[at] = (byte) dice.nextInt(reply.length);
                    default -> reply[at] = (byte) dice.nextInt();
                }
            }
            if (query.isRepliedBy(reply) && !DnsQuery.isTruncated(reply)) {
                query.accept(reply);
            }
            int answers = query.addresses.size() + query.names.size();
            boolean isSound = query.addresses.stream().allMatch(address -> address.length == 4)
                    && query.names.stream().allMatch(name -> name.matches("[\\w.-]{1,253}"))
                    && (answers == 0 || query.state == DnsQuery.ANSWERED);
            if (!isSound || isWhole && answers != 1) {
                throw new AssertionError("seed " + seed);
            }
            answered += Math.min(answers, 1);
        }
        if (answered < ROUNDS / 100 || answered == ROUNDS) {
            throw new AssertionError(answered + " were answered");
        }
    }

    static byte[] reply(byte[] question) {
        byte[] records = HexFormat.of().parseHex((ALIAS + ADDRESS + NAME).replace(" ", ""));
        byte[] reply = Arrays.copyOf(question, question.length + records.length);
        System.arraycopy(records, 0, reply, question.length, records.length);
        DnsQuery.putNumber(reply, 2, 0x8180);
        DnsQuery.putNumber(reply, 6, 3);
        return reply;
    }
}
