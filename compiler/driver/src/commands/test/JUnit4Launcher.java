package rimage.test;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests with JUnit 4, which also runs those written for JUnit 3. */
final class JUnit4Launcher extends RunListener {
    /** The running tests that have a verdict already. */
    private final Set<Description> decided = new HashSet<>();

    public static void main(String[] args) throws IOException {
        JUnitCore junit = new JUnitCore();
        junit.addListener(new JUnit4Launcher());
        Reporter.runAll(args, type -> {
            if (hasTests(type)) {
                junit.run(type);
            }
        });
    }

    /** JUnit 4 reports a class without tests as a failure. */
    private static boolean hasTests(Class<?> type) {
        boolean isCase = TestCase.class.isAssignableFrom(type);
        for (Method method : type.getMethods()) {
            String name = method.getName();
            if (method.isAnnotationPresent(Test.class) || name.equals("suite") || isCase && name.startsWith("test")) {
                return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class);
    }

    private static String name(Description test) {
        return Objects.toString(test.getMethodName(), "");
    }

    private void decide(String verdict, Failure failure) {
        decided.add(failure.getDescription());
        Reporter.print(verdict, name(failure.getDescription()), Reporter.trace(failure.getException()));
    }

    @Override
    public void testStarted(Description test) {
        Reporter.print("test", name(test));
    }

    @Override
    public void testFailure(Failure failure) {
        decide("failed", failure);
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        decide("skipped", failure);
    }

    @Override
    public void testIgnored(Description test) {
        Reporter.print("skipped", name(test));
    }

    @Override
    public void testFinished(Description test) {
        if (!decided.remove(test)) {
            Reporter.print("passed", name(test));
        }
    }
}
