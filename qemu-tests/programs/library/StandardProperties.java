// Checks that the properties which System.getProperties documents, and a few that libraries count on, are set.
public class StandardProperties {
    public static void main(String[] args) {
        String documented = "java.version java.version.date java.vendor java.vendor.url java.vm.specification.version"
                + " java.vm.specification.vendor java.vm.specification.name java.vm.version java.vm.vendor java.vm.name"
                + " java.specification.version java.specification.vendor java.specification.name java.class.version"
                + " java.home java.class.path java.library.path java.io.tmpdir os.name os.arch os.version file.separator path.separator"
                + " user.name user.home user.dir native.encoding stdin.encoding stdout.encoding stderr.encoding file.encoding";
        String customary = "java.runtime.name java.runtime.version java.vm.info sun.arch.data.model sun.jnu.encoding"
                + " sun.java.command jdk.debug";
        for (String key : (documented + " " + customary).split(" ")) {
            System.out.println(key + " " + (System.getProperty(key) != null) + " " + System.getProperties().containsKey(key));
        }
    }
}
