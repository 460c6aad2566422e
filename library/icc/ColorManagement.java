package rimage.rt.icc;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.color.CMMException;
import java.awt.color.ICC_Profile;
import rimage.rt.annotate.Optional;
import sun.java2d.cmm.Profile;

/** Puts this package in the place of Little CMS, beneath the JDK's handling of images and rasters. */
final class ColorManagement {
    private ColorManagement() {}

    @Optional
    @TargetClass(className = "sun.java2d.cmm.lcms.LCMS")
    static final class Target_LCMS {
        @Substitute
        public Profile loadProfile(byte[] data) {
            Target_LCMSProfile profile = new Target_LCMSProfile(1, null);
            profile.contents = IccProfile.parse(data);
            return (Profile) (Object) profile;
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.cmm.lcms.LCMSProfile")
    static final class Target_LCMSProfile {
        @Inject
        volatile IccProfile contents;

        @Alias
        Target_LCMSProfile(long address, Object referent) {}

        @Substitute
        byte[] getProfileData() {
            return contents.toBytes();
        }

        @Substitute
        byte[] getTag(int signature) {
            byte[] tag = signature == ICC_Profile.icSigHead ? contents.header() : contents.tag(signature);
            if (tag == null) {
                throw new CMMException("ICC profile tag not found");
            }
            return tag;
        }

        /** The JDK holds a lock, and has checked a header. */
        @Substitute
        void setTag(int signature, byte[] data) {
            if (signature == ICC_Profile.icSigHead) {
                contents = contents.withHeader(data);
                return;
            }
            try {
                Linker.check(signature, data);
            } catch (CMMException unreadable) {
                throw new IllegalArgumentException("Can not write tag data.");
            }
            contents = contents.withTag(signature, data);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.cmm.lcms.LCMSImageLayout")
    static final class Target_LCMSImageLayout {
        @Alias
        int pixelType;

        /** The logarithm of the size of the array's elements. */
        @Alias
        int dataType;

        @Alias
        int width;

        @Alias
        int height;

        @Alias
        int nextRowOffset;

        @Alias
        int offset;

        @Alias
        Object dataArray;
    }

    /** A conversion with the two pixel types that it was made for. */
    record Prepared(int from, int to, Conversion conversion) {}

    @Optional
    @TargetClass(className = "sun.java2d.cmm.lcms.LCMSTransform")
    static final class Target_LCMSTransform {
        @Alias
        Target_LCMSProfile[] lcmsProfiles;

        @Alias
        int renderingIntent;

        @Inject
        volatile Prepared prepared;

        @Substitute
        private void doTransform(Target_LCMSImageLayout in, Target_LCMSImageLayout out) {
            Pixels from = new Pixels(in, in.width, in.height);
            Pixels to = new Pixels(out, in.width, in.height);
            Prepared last = prepared;
            if (last == null || last.from() != in.pixelType || last.to() != out.pixelType) {
                IccProfile[] profiles = new IccProfile[lcmsProfiles.length];
                for (int i = 0; i < profiles.length; i++) {
                    profiles[i] = lcmsProfiles[i].contents;
                }
                Conversion conversion = Conversion.of(Linker.link(profiles, renderingIntent), from, to);
                prepared = last = new Prepared(in.pixelType, out.pixelType, conversion);
            }
            from.convert(last.conversion(), to, in.width, in.height);
        }
    }
}
