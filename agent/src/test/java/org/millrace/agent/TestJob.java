package org.millrace.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.access.Identity;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Allocation.Amount;
import org.millrace.schemas.scheduler.Allocation.Share;
import org.millrace.schemas.scheduler.Allocation.Slot;

/** A job that a test shapes and then lists. It starts in the test's folder and writes "out" and "err" there. */
final class TestJob {
    RunId id;
    String user;
    String spool;
    List<String> command = List.of();
    List<Chunk> chunks = List.of(new Chunk(1, List.of()));
    List<Slot> slots = List.of(new Slot("n1", null, 0, 0, 0, List.of()));
    long cpusPerSlot = 1;
    boolean loginShell;
    Goal goal = Goal.RUNNING;
    int suspension;
    ListedRun.Part part;
    String farewell = "";
    int killDelaySeconds = 60;
    final SortedMap<String, String> attributes = new TreeMap<>();
    final SortedMap<String, String> environment = new TreeMap<>();
    final SortedMap<String, Long> limits = new TreeMap<>();
    final List<Notice> notices = new ArrayList<>();
    private final String script;

    TestJob(RunId id, String user, String spool, Path folder, String script) {
        this.id = id;
        this.user = user;
        this.spool = spool;
        this.script = script;
        attributes.put("Job_Name", "test");
        attributes.put("Shell_Path_List", "/bin/sh");
        attributes.put("work_dir", folder.toString());
        attributes.put("Output_Path", "head:" + folder.resolve("out"));
        attributes.put("Error_Path", "head:" + folder.resolve("err"));
        environment.put("PBS_O_WORKDIR", folder.toString());
        environment.put("PBS_O_PATH", "/usr/bin:/bin");
    }

    TestJob with(String attribute, String value) {
        attributes.put(attribute, value);
        return this;
    }

    TestJob limited(String resource, long amount) {
        limits.put(resource, amount);
        return this;
    }

    ListedRun listed() {
        return new ListedRun(
                id,
                spool,
                goal,
                suspension == 0 ? null : new ListedRun.Stop(suspension, false),
                farewell,
                new TreeMap<>(limits),
                killDelaySeconds,
                List.copyOf(notices),
                slots.size(),
                part);
    }

    Launch launch() {
        Place place = new Place(Place.Arrangement.FREE, Place.Sharing.DEFAULT, null);
        Share share = new Share(List.of(new Amount("ncpus", cpusPerSlot, Long.toString(cpusPerSlot))));
        return new Launch(
                id,
                "head",
                new Identity(user, "login1", List.of()),
                "workq",
                "router",
                new TreeMap<>(attributes),
                new Request(new TreeMap<>(), new TreeMap<>(), chunks, place),
                new Allocation("default", 1, 0, spool, List.of(share), slots),
                loginShell,
                new Payload(script.getBytes(UTF_8), command, new TreeMap<>(environment), ""));
    }
}
