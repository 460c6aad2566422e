// Checks that a subclass which was initialized within its superclass's failing initializer cannot read that class's statics.
public class SubclassOfFailedClass {
    static class Base {
        static int limit = 1;

        static {
            new Derived();
            if (limit == 1) {
                throw new IllegalStateException();
            }
        }

        final int seen = limit;
    }

    static class Derived extends Base {}

    public static void main(String[] args) {
        try {
            new Base();
        } catch (ExceptionInInitializerError error) {
            System.out.println(error.getCause());
        }
        try {
            System.out.println(new Derived().seen);
        } catch (NoClassDefFoundError error) {
            System.out.println(error);
        }
    }
}
