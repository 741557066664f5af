package org.millrace.tools.launcher;

import java.io.PrintWriter;
import org.millrace.model.Version;
import org.millrace.tools.LaunchException;
import org.millrace.tools.backup.BackupCommand;
import org.millrace.tools.backup.RestoreCommand;
import org.millrace.tools.bench.BenchCommand;
import org.millrace.tools.demo.DemoCommand;
import org.millrace.tools.launcher.config.BadConfig;
import org.millrace.tools.log.DeadLettersCommand;
import org.millrace.tools.log.EventsCommand;
import org.millrace.tools.log.ReplayCommand;
import org.millrace.tools.log.SendCommand;
import org.millrace.tools.pbsimport.ImportPbsCommand;
import org.millrace.tools.schedconfig.ImportCommand;
import org.millrace.tools.setup.CompletionCommand;
import org.millrace.tools.setup.ManPagesCommand;
import org.millrace.tools.setup.SetupHostCommand;
import org.millrace.tools.simulate.SimulateCommand;
import org.millrace.tools.why.WhyCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code millrace} command. */
@Command(
        name = "millrace",
        description = {
            "Starts, stops and shows a Millrace cluster.",
            "Its data is in $MILLRACE_HOME.",
            "By default that is /var/lib/millrace for root, and ~/.millrace for others."
        },
        version = "Millrace " + Version.MILLRACE,
        subcommands = {
            DemoCommand.class,
            BenchCommand.class,
            UpCommand.class,
            DownCommand.class,
            ServerCommand.class,
            StatusCommand.class,
            ConsoleCommand.class,
            ShardsCommand.class,
            WhyCommand.class,
            SimulateCommand.class,
            IssueTokenCommand.class,
            AgentCommand.class,
            PbsSched.class,
            KafkaConfigCommand.class,
            SetupHostCommand.class,
            ManPagesCommand.class,
            CompletionCommand.class,
            ImportPbsCommand.class,
            ImportCommand.class,
            EventsCommand.class,
            SendCommand.class,
            ReplayCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            DeadLettersCommand.class
        },
        footer = {"%nExample:", "  millrace up && echo 'sleep 5' | qsub && qstat"})
public final class Millrace {
    private static final int USAGE_STATUS = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args.length == 0 ? new String[] {"--help"} : args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Millrace())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, args) -> reportMistake(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("millrace: " + LaunchException.describe(failure));
                    return failure instanceof BadConfig ? USAGE_STATUS : 1;
                });
    }

    private static int reportMistake(ParameterException mistake) {
        PrintWriter err = mistake.getCommandLine().getErr();
        err.println("millrace: " + mistake.getMessage());
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See `" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
        return USAGE_STATUS;
    }
}
