package org.millrace.tools.demo;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.millrace.tools.Installation;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = {
            "Run a few real jobs on a throwaway cluster.",
            "Shows each command and the events that it causes, then cleans up. No other cluster is touched."
        },
        footer = {"%nExample:", "  millrace demo"})
public final class DemoCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        try (Stage stage = Stage.set(Installation.current())) {
            for (Scene scene : Scenes.ALL) {
                stage.announce(scene.title());
                scene.script().accept(stage);
            }
            stage.announce("That was Millrace");
            stage.say("For a cluster of your own, run `bin/millrace up` and put bin/ on your PATH.");
        }
        return 0;
    }
}
