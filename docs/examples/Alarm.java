import rimage.api.Registers;

/** Drives the PL031 real-time clock of QEMU's virt board: rimage run Alarm.java --target aarch64-unknown-none */
public class Alarm {
    static final long SECONDS = 0x00, MATCH = 0x04, LOAD = 0x08, STATUS = 0x14, CLEAR = 0x1c, PART = 0xfe0;

    public static void main(String[] args) throws InterruptedException {
        Registers clock = Registers.at(0x0901_0000, 0x1000);
        System.out.println("found a PL0" + Integer.toHexString(clock.getInt(PART)));

        clock.setInt(LOAD, 1000);
        clock.setInt(MATCH, 1002);
        clock.setInt(CLEAR, 1);
        while (clock.getInt(STATUS) == 0) {
            Thread.sleep(10);
        }
        System.out.println("the alarm rang at " + clock.getInt(SECONDS));
    }
}
