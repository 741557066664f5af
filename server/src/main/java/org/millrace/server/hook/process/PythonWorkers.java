package org.millrace.server.hook.process;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.millrace.schemas.run.Lookup;

/** Starts Python workers as calls need them, and keeps a few warm. */
final class PythonWorkers implements AutoCloseable {
    private static final int MOST_IDLE = 4;
    private static final List<String> FILES = List.of(
            "worker.py",
            "pbs/__init__.py",
            "pbs/_call.py",
            "pbs/_constants.py",
            "pbs/_errors.py",
            "pbs/_event.py",
            "pbs/_objects.py",
            "pbs/_parts.py",
            "pbs/_values.py");

    private final Path folder;
    private final Deque<PythonWorker> idle = new ArrayDeque<>();
    private boolean unpacked;
    private boolean closed;

    PythonWorkers(Path folder) {
        this.folder = folder;
    }

    HookReply run(CallFolder call, Function<Lookup, Object> lookUp)
            throws IOException, InterruptedException, HookFailure {
        PythonWorker worker = take();
        HookReply reply = worker.run(call, lookUp);
        giveBack(worker);
        return reply;
    }

    private synchronized PythonWorker take() throws IOException {
        while (!idle.isEmpty()) {
            PythonWorker worker = idle.pop();
            if (worker.isAlive()) {
                return worker;
            }
            worker.close();
        }
        if (!unpacked) {
            unpack();
            unpacked = true;
        }
        return new PythonWorker(folder.resolve(FILES.get(0)));
    }

    private synchronized void giveBack(PythonWorker worker) {
        if (closed || idle.size() == MOST_IDLE) {
            worker.close();
        } else {
            idle.push(worker);
        }
    }

    private void unpack() throws IOException {
        Files.createDirectories(folder.resolve("pbs"));
        for (String file : FILES) {
            String resource = "/org/millrace/server/hook/python/" + file;
            try (InputStream source = requireNonNull(PythonWorkers.class.getResourceAsStream(resource), resource)) {
                Files.copy(source, folder.resolve(file), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(PythonWorker::close);
        idle.clear();
    }
}
