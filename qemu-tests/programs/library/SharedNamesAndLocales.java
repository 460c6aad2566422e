// Class names and locales are the shared objects that they are on HotSpot, for code that compares with ==.
import java.util.Locale;

public class SharedNamesAndLocales {
    static class Early {
        static final Locale BRAZIL = Locale.of("pt", "BR");
    }

    public static void main(String[] args) {
        Class<?> array = args.length == 0 ? int[].class : long[].class;
        Class<?> member = args.length == 0 ? Early.class : String.class;
        System.out.println("array name " + (array.getName() == "[I"));
        for (Class<?> type : new Class<?>[] {array, member, Early[][].class, member.arrayType()}) {
            System.out.println(type.getName() + " " + (type.getName() == type.getName().intern()));
            System.out.println(type.getCanonicalName() + " " + (type.getCanonicalName() == type.getCanonicalName()));
            System.out.println(type.getSimpleName() + " " + (type.getSimpleName() == type.getSimpleName()));
        }

        String language = args.length == 0 ? "pt" : "es";
        System.out.println("made earlier " + (Locale.of(language, "BR") == Early.BRAZIL));
        System.out.println("made twice " + (Locale.of(language, "PT") == Locale.forLanguageTag("pt-PT")));
        System.out.println("extended " + (Locale.forLanguageTag("th-u-nu-thai") == Locale.forLanguageTag("th-u-nu-thai")));
        System.out.println("constant " + (Locale.of("en", "US") == Locale.US));
        boolean areRight = true;
        for (int i = 0; i < 200; i++) {
            Locale locale = Locale.of(language, "", "v" + i);
            areRight &= locale == Locale.of(language, "", "v" + i) && locale.getVariant().equals("v" + i);
        }
        System.out.println("many " + areRight);
    }
}
