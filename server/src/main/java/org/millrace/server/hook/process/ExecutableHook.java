package org.millrace.server.hook.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.TimeUnit;

/** Runs a hook that is a program: the event is its standard input, and its standard output is the reply. */
final class ExecutableHook {
    private static final int LOOK_EVERY_MILLIS = 20;
    private static final int START_ATTEMPTS = 5;

    private ExecutableHook() {}

    static HookReply run(CallFolder call) throws IOException, InterruptedException, HookFailure {
        Files.setPosixFilePermissions(call.script(), PosixFilePermissions.fromString("r-x------"));
        Process process = start(call);
        try {
            while (!process.waitFor(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS)) {
                call.requireWithinLimits();
            }
            if (process.exitValue() != 0) {
                throw HookFailure.because("it exited with status " + process.exitValue());
            }
            return call.readReply();
        } catch (HookFailure | InterruptedException failure) {
            ProcessTree.kill(process, call);
            throw failure;
        }
    }

    /** A child that another thread is starting may still hold the file open for writing, and Linux will not run it then. */
    private static Process start(CallFolder call) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(call.script().toString())
                .directory(call.work().toFile())
                .redirectInput(call.event().toFile())
                .redirectOutput(call.reply().toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(call.output().toFile()));
        builder.environment().putAll(call.environment());
        for (int attempt = 1; ; attempt++) {
            try {
                return builder.start();
            } catch (IOException failure) {
                if (attempt == START_ATTEMPTS) {
                    throw failure;
                }
                Thread.sleep(LOOK_EVERY_MILLIS);
            }
        }
    }
}
