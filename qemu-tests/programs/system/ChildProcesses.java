// stress: 10
// needs: linux
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** How programs are found and started, what they inherit, and what their handles say. */
public class ChildProcesses {
    static Path folder;

    static void show(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e.toString().replace(folder.toString(), ""));
        }
    }

    static String output(ProcessBuilder builder) throws Exception {
        Process process = builder.redirectErrorStream(true).start();
        return process.inputReader().lines().toList() + " " + process.waitFor();
    }

    static String shell(String script) throws Exception {
        return output(new ProcessBuilder("sh", "-c", script));
    }

    public static void main(String[] args) throws Exception {
        folder = Files.createTempDirectory("children");
        File script = Files.writeString(folder.resolve("script"), "echo no header: \"$@\"\n").toFile();
        show("missing", () -> output(new ProcessBuilder("no-such-program")));
        show("no name", () -> output(new ProcessBuilder("")));
        show("not executable", () -> output(new ProcessBuilder(script.getPath())));
        show("no directory", () -> output(new ProcessBuilder("true").directory(folder.resolve("none").toFile())));
        script.setExecutable(true);
        show("script", () -> output(new ProcessBuilder("./script", "a b", "").directory(folder.toFile())));

        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        bare.environment().put("ONLY", "größe");
        show("environment", () -> output(bare));
        try (FileInputStream open = new FileInputStream(script)) {
            show("descriptors", () -> output(new ProcessBuilder("ls", "/proc/self/fd")));
        }
        show("broken pipe", () -> shell("kill -PIPE $$"));
        show("pipeline", () -> ProcessBuilder.startPipeline(
                        List.of(new ProcessBuilder("printf", "b\\na\\n"), new ProcessBuilder("sort")))
                .getLast().inputReader().lines().toList());
        new ProcessBuilder("cat").inheritIO().redirectInput(script).start().waitFor();
        script.delete();
        Files.delete(folder);
        handles();
    }

    static void handles() throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; wait", "name", "two words").start();
        ProcessHandle sleeper = ProcessHandle.of(Long.parseLong(parent.inputReader().readLine())).orElseThrow();
        ProcessHandle.Info info = parent.info();
        show("info", () -> info.command() + " " + Arrays.toString(info.arguments().get()) + " " + info.user());
        show("times", () -> info.startInstant().isPresent() + " " + info.totalCpuDuration().isPresent());
        show("children", () -> parent.children().toList().equals(List.of(sleeper)));
        show("descendants", () -> ProcessHandle.current().descendants().count());
        show("parents", () -> sleeper.parent().get().parent().get().pid() == ProcessHandle.current().pid());
        show("grandchild", () -> sleeper.destroy() + " " + parent.waitFor() + " " + sleeper.onExit().get().isAlive());
        show("killed", () -> new ProcessBuilder("sleep", "600").start().destroyForcibly().onExit().get().exitValue());
        show("gone", () -> parent.toHandle().destroy() + " " + ProcessHandle.of(Integer.MAX_VALUE));
    }
}
