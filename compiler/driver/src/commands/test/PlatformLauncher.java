package rimage.test;

import java.io.IOException;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform, with the engines that the class path has. */
final class PlatformLauncher implements TestExecutionListener {
    private TestPlan plan;

    public static void main(String[] args) throws IOException {
        Launcher launcher = LauncherFactory.create();
        Reporter.runAll(args, type -> launcher.execute(
                LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(type)).build(),
                new PlatformLauncher()));
    }

    /** Joins the names below the engine and the test class, for which it is empty. */
    private String name(TestIdentifier test) {
        TestIdentifier parent = plan.getParent(test).orElse(null);
        if (parent == null || parent.getParentId().isEmpty()) {
            return "";
        }
        String outer = name(parent);
        return outer.isEmpty() ? test.getDisplayName() : outer + " > " + test.getDisplayName();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        Reporter.print("test", name(test));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        Reporter.print("skipped", name(test), String.valueOf(reason));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        TestExecutionResult.Status status = result.getStatus();
        if (status != TestExecutionResult.Status.SUCCESSFUL) {
            Reporter.print(status == TestExecutionResult.Status.FAILED ? "failed" : "skipped", name(test),
                    result.getThrowable().map(Reporter::trace).orElse(""));
        } else if (test.isTest()) {
            Reporter.print("passed", name(test));
        }
    }
}
