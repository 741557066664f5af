package org.millrace.agent.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.job.JobId;
import org.millrace.schemas.run.RunId;

/** The files of one run in the spool. */
public final class RunFiles {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})(?:-(\\d{1,10}))?\\.(\\d{1,9})(?:\\.[a-z]+)?");
    private static final List<String> SUFFIXES =
            List.of(".plan", ".orders", ".new", ".finish", ".log", ".tty", ".nodes");
    private static final int LOG_BYTES_SHOWN = 400;

    private final Path spool;
    private final String name;

    /** The name has no brackets, since it is part of {@code TMPDIR}, which scripts leave unquoted. */
    RunFiles(Path spool, RunId run) {
        this.spool = spool;
        this.name = run.job().number() + (run.job().isSubjob() ? "-" + run.job().index() : "") + "." + run.version();
    }

    public static Optional<RunId> parse(String fileName) {
        Matcher parts = NAME.matcher(fileName);
        if (!parts.matches()) {
            return Optional.empty();
        }
        JobId job = JobId.of(Long.parseLong(parts.group(1)));
        JobId whole = parts.group(2) == null ? job : job.subjob(Integer.parseInt(parts.group(2)));
        return Optional.of(new RunId(whole, Integer.parseInt(parts.group(3))));
    }

    public String name() {
        return name;
    }

    public Path script() {
        return jobFolder().resolve("script");
    }

    public Path nodeFile() {
        return jobFolder().resolve("nodes");
    }

    /** Lists what stage-in made. */
    public Path stagedList() {
        return jobFolder().resolve("staged");
    }

    public Path temporaryFolder() {
        return jobFolder().resolve("tmp");
    }

    public Path output(JobStream stream) {
        return jobFolder().resolve("std" + stream.key());
    }

    /** Where the keeper of an interactive job listens, from within the folder of runs. */
    public String terminalSocketName() {
        return name + ".tty";
    }

    public TaskFiles tasks(String group) {
        return new TaskFiles(runFile(".tasks"), group);
    }

    public Path keptOutput(JobStream stream) {
        return spool.resolve("kept").resolve(name + "." + stream.suffix());
    }

    /** Makes the job's folder, with its {@code TMPDIR} and these files, for the owner's eyes only. */
    public void createJobFolder(Map<Path, byte[]> files, long uid, long gid) throws IOException {
        Files.createDirectory(
                jobFolder(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        give(Files.createDirectory(temporaryFolder()), "rwx------", uid, gid);
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            Files.write(file.getKey(), file.getValue(), CREATE_NEW);
            give(file.getKey(), file.getKey().equals(script()) ? "rwx------" : "rw-------", uid, gid);
        }
        Files.setPosixFilePermissions(jobFolder(), PosixFilePermissions.fromString(Spool.PASSAGE));
    }

    private static void give(Path file, String permissions, long uid, long gid) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
        if (uid != AgentUser.UID) {
            Files.setAttribute(file, "unix:uid", (int) uid);
            Files.setAttribute(file, "unix:gid", (int) gid);
        }
    }

    /** In one step, since the job may be reading it. */
    public void replaceNodeFile(String lines) throws IOException {
        Path draft = Files.writeString(runFile(".nodes"), lines);
        Map<String, Object> owner = Files.readAttributes(nodeFile(), "unix:uid,gid");
        give(
                draft,
                "rw-------",
                Integer.toUnsignedLong((Integer) requireNonNull(owner.get("uid"))),
                Integer.toUnsignedLong((Integer) requireNonNull(owner.get("gid"))));
        Files.move(draft, nodeFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    public void writePlan(Words plan) throws IOException {
        Files.write(runFile(".plan"), plan.bytes());
    }

    public Words readPlan() throws IOException {
        return Words.read(runFile(".plan"));
    }

    /** The shepherd may be reading, so the file is replaced in one step. */
    public void writeOrders(Words orders) throws IOException {
        Files.move(Files.write(runFile(".new"), orders.bytes()), runFile(".orders"), StandardCopyOption.ATOMIC_MOVE);
    }

    /** The latest that the shepherd was given. */
    public Words readOrders() throws IOException {
        return Words.read(runFile(Files.exists(runFile(".orders")) ? ".orders" : ".plan"));
    }

    public void writeFinishOrders(Words orders) throws IOException {
        Files.write(runFile(".finish"), orders.bytes());
    }

    public boolean hasRecord() {
        return Files.exists(runFile(""));
    }

    public RunRecord readRecord() throws IOException {
        try {
            return RunRecord.parse(new String(Files.readAllBytes(runFile("")), UTF_8));
        } catch (NoSuchFileException e) {
            return RunRecord.parse("");
        }
    }

    public void appendToRecord(String fact, String detail) throws IOException {
        Files.writeString(runFile(""), RecordLines.line(fact, detail), APPEND);
    }

    /** Makes sure that no later agent starts a run that this one reports as not started. */
    public void recordRefusal(String reason) throws IOException {
        Files.writeString(runFile(""), RecordLines.line(RunRecord.FAILED, reason), CREATE_NEW);
        Spool.sync(spool.resolve("runs"));
    }

    /** The first complaint of stage-in or stage-out, or nothing. */
    public Optional<String> stagingComplaint() throws IOException {
        try (InputStream log = Files.newInputStream(runFile(".log"))) {
            return new String(log.readNBytes(LOG_BYTES_SHOWN), UTF_8).lines().findFirst();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Moves a stream's file to where it outlasts the run, unless it is empty. */
    public void keep(JobStream stream) throws IOException {
        if (Files.exists(output(stream)) && Files.size(output(stream)) > 0) {
            Files.setLastModifiedTime(output(stream), FileTime.from(Instant.now()));
            Files.move(output(stream), keptOutput(stream), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Makes room to finish a run that has filled the disk. */
    public void removeInputs() throws IOException {
        Files.deleteIfExists(script());
        Files.deleteIfExists(nodeFile());
    }

    /** Returns false if the job left something in it, which only its owner may remove. */
    public boolean removeTemporaryFolder() throws IOException {
        try {
            Files.deleteIfExists(temporaryFolder());
            return true;
        } catch (DirectoryNotEmptyException e) {
            return false;
        }
    }

    /** The record goes even if the job's folder cannot, and only after the files that it explains. */
    public void remove() throws IOException {
        try {
            removeJobFolder();
        } finally {
            removeTasks();
            for (String suffix : SUFFIXES) {
                Files.deleteIfExists(runFile(suffix));
            }
            Files.deleteIfExists(runFile(""));
        }
    }

    private void removeTasks() throws IOException {
        if (!Files.exists(runFile(".tasks"))) {
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(runFile(".tasks"))) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        Files.delete(runFile(".tasks"));
    }

    private void removeJobFolder() throws IOException {
        if (!Files.exists(jobFolder())) {
            return;
        }
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(jobFolder(), file -> !file.equals(temporaryFolder()))) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        removeTemporaryFolder();
        Files.delete(jobFolder());
    }

    private Path jobFolder() {
        return spool.resolve("jobs").resolve(name);
    }

    private Path runFile(String suffix) {
        return spool.resolve("runs").resolve(name + suffix);
    }
}
