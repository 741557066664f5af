package org.millrace.agent.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of one group of a run's tasks. {@code tasks.c} writes all but the plan and a refusal. */
public final class TaskFiles {
    private final Path folder;
    private final String group;

    /**
     * @param keeperPid 0 until the shepherd has started it
     * @param statuses in the order of the plan; empty until all have ended
     * @param complaint why some could not start; or empty
     */
    public record Progress(long keeperPid, boolean isOver, List<Integer> statuses, String complaint) {}

    TaskFiles(Path folder, String group) {
        if (!group.matches("[A-Za-z0-9-]{1,64}")) {
            throw new IllegalArgumentException("not the name of a group of tasks");
        }
        this.folder = folder;
        this.group = group;
    }

    /** The shepherd makes the record before it removes the plan, so they are looked for in the other order. */
    public boolean exist() {
        return Files.exists(file(".plan")) || Files.exists(file(""));
    }

    public void writePlan(Words plan) throws IOException {
        Files.createDirectories(folder);
        Files.move(Files.write(file(".new"), plan.bytes()), file(".plan"), StandardCopyOption.ATOMIC_MOVE);
    }

    /** In place of a plan: the group is over, for this reason. */
    public void recordRefusal(String reason) throws IOException {
        Files.createDirectories(folder);
        Files.write(file(""), RecordLines.line(RunRecord.FAILED, reason).getBytes(UTF_8));
    }

    public Path output(JobStream stream) {
        return file("." + stream.key());
    }

    public Progress readProgress() throws IOException {
        String text = Files.exists(file("")) ? new String(Files.readAllBytes(file("")), UTF_8) : "";
        Map<String, Integer> statusByPid = new LinkedHashMap<>();
        long keeper = 0;
        boolean finished = false;
        boolean failed = false;
        String complaint = "";
        for (String line : RecordLines.in(text)) {
            String[] words = line.split(" ", -1);
            switch (words[0]) {
                case "keeper" -> keeper = Long.parseLong(words[1]);
                case "started" -> statusByPid.put(words[1], -1);
                case "ended" -> statusByPid.put(words[1], Integer.valueOf(words[2]));
                case "finished" -> finished = true;
                default -> {
                    failed |= words[0].equals(RunRecord.FAILED);
                    complaint = line.substring(line.indexOf(' ') + 1);
                }
            }
        }
        return new Progress(
                keeper, finished || failed, finished ? List.copyOf(statusByPid.values()) : List.of(), complaint);
    }

    private Path file(String suffix) {
        return folder.resolve(group + suffix);
    }
}
