package org.millrace.tools.pbsimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsException;
import org.millrace.tools.LaunchException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace import-pbs}. */
@Command(
        name = "import-pbs",
        description = {
            "Take over the server, queues, resources, scheds, hooks and nodes that OpenPBS's qmgr prints.",
            "All of it is imported or none. A setting with no meaning here is named and skipped, unless it is an access rule."
        },
        footer = {
            "%nExample:",
            "  qmgr -c 'print server' > server.qmgr          # on OpenPBS",
            "  qmgr -c 'print node @default' > nodes.qmgr    # on OpenPBS",
            "  millrace import-pbs --first-job-id 500000 server.qmgr nodes.qmgr"
        })
public final class ImportPbsCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";
    private static final int MOST_BYTES = 64 << 20;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--dry-run", description = "Only check the input, and print the qmgr directives that it comes to.")
    boolean dryRun;

    @Option(
            names = "--first-job-id",
            paramLabel = "N",
            description = "Give no job a lower number, so that none repeats an old one.")
    @Nullable
    String firstJobId;

    @Parameters(
            paramLabel = "FILE",
            description = "What qmgr printed, in any order. By default, or with -, standard input.")
    List<String> files = List.of(STANDARD_INPUT);

    @Override
    public Integer call() {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        OptionalLong first = firstJobId(command);
        PbsImport work = new PbsImport(command.getOut(), command.getErr());
        files.forEach(file -> work.read(file.equals(STANDARD_INPUT) ? "standard input" : file, textOf(file)));
        try (Ifl pbs = Ifl.connect()) {
            return work.run(pbs, dryRun, first);
        } finally {
            command.getOut().flush();
        }
    }

    private OptionalLong firstJobId(CommandLine command) {
        try {
            return firstJobId == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(
                            AttributeTable.SERVER.require("first_job_id").canonical(firstJobId)));
        } catch (PbsException refusal) {
            throw new ParameterException(command, refusal.advice().replace("first_job_id", "--first-job-id"));
        }
    }

    private static String textOf(String file) {
        try (InputStream input = file.equals(STANDARD_INPUT) ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] bytes = input.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new LaunchException(file + " is larger than 64 MB");
            }
            return new String(bytes, UTF_8);
        } catch (IOException failure) {
            throw new LaunchException("cannot read " + file, failure);
        }
    }
}
