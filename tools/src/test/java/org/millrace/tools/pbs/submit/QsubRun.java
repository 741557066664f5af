package org.millrace.tools.pbs.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.ifl.call.Submission;
import org.millrace.tools.pbs.FakeCaller;

/** One call of qsub: set it up, then ask what came of it. */
final class QsubRun {
    final FakeCluster cluster = new FakeCluster();
    final FakeCaller caller;

    private QsubRun(String... arguments) {
        caller = new FakeCaller(arguments);
        script("true\n");
    }

    static QsubRun qsub(String... arguments) {
        return new QsubRun(arguments);
    }

    /** A script with a directive for each part between {@code " / "}, the first of them on line 2. */
    static QsubRun header(String directives, String... arguments) {
        String lines = Arrays.stream(directives.split(" / ", -1))
                .map(directive -> "#PBS " + directive + "\n")
                .collect(Collectors.joining());
        return qsub(arguments).script("#!/bin/sh\n" + lines + "true\n");
    }

    /** It is both standard input and the file {@code job.sh}. */
    QsubRun script(String text) {
        return script(text.getBytes(UTF_8));
    }

    QsubRun script(byte[] bytes) {
        caller.input = bytes;
        caller.files.put("job.sh", bytes);
        return this;
    }

    QsubRun onTerminal() {
        caller.terminal = true;
        return this;
    }

    QsubRun exporting(String name, String value) {
        caller.environment.put(name, value);
        return this;
    }

    int run() {
        return caller.run(new Qsub(), cluster);
    }

    Submission accepted() {
        int status = run();
        assertThat(status).as(caller.stderr()).isZero();
        assertThat(caller.stdout()).isEqualTo("7.head\n");
        assertThat(caller.terminal || caller.stderr().isEmpty())
                .as(caller.stderr())
                .isTrue();
        return cluster.submissions.get(0);
    }

    /** Attributes and resources together. */
    Map<String, String> shown() {
        Map<String, String> shown = new TreeMap<>(accepted().attributes());
        shown.putAll(cluster.requests.get(0).resources());
        return shown;
    }

    String storedScript() {
        return new String(accepted().script(), UTF_8);
    }

    /** Standard error. */
    String refused(int status) {
        assertThat(run()).as(caller.stderr()).isEqualTo(status);
        assertThat(cluster.submissions).isEmpty();
        assertThat(caller.stdout()).isEmpty();
        return caller.stderr();
    }

    String notes() {
        onTerminal().accepted();
        return caller.stderr();
    }
}
