package org.millrace.tools.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.PbsCommands;

/** What {@code millrace setup-host} writes, as shells and {@code man} read it. It needs no cluster. */
class SetupIT {
    private static Shell shell;

    @BeforeAll
    static void setUpHost(@TempDir Path folder) {
        shell = Shell.in(folder, folder.resolve("home"));
        shell.output("umask 077; millrace setup-host --root host --server head");
    }

    @Test
    void scriptsAndLoginShellsFindTheCommands() throws IOException {
        String top = Shell.CHECKOUT.toRealPath().toString();

        assertThat(shell.output(". host/etc/pbs.conf; echo $PBS_SERVER $PBS_HOME; ls $PBS_EXEC/bin/qsub"))
                .isEqualTo("head " + shell.folder().resolve("home") + "\n" + top + "/bin/qsub");
        assertThat(
                        shell.output(
                                "env -i PATH=/usr/bin sh -c '. host/etc/profile.d/millrace.sh; . host/etc/profile.d/millrace.sh; echo $PATH $MILLRACE_HOME'"))
                .isEqualTo(top + "/bin:/usr/bin " + shell.folder().resolve("home"));
        assertThat(shell.output("find host ! -perm -o+r")).isEmpty();
    }

    @Test
    void anotherPbsConfIsReplacedOnlyByForceAndKept() {
        shell.output("mkdir -p old/etc; echo PBS_EXEC=/opt/pbs > old/etc/pbs.conf");

        assertThat(shell.run("millrace setup-host --root old --server head").err())
                .contains("pbs.conf", "--force");
        assertThat(shell.output("find old -type f")).isEqualTo("old/etc/pbs.conf");

        shell.output("millrace setup-host --root old --server head --force");
        shell.output("millrace setup-host --root old --server head");
        assertThat(shell.folder().resolve("old/etc/pbs.conf.before-millrace")).hasContent("PBS_EXEC=/opt/pbs");
        assertThat(shell.folder().resolve("old/etc/pbs.conf")).content().contains("PBS_SERVER=head");
    }

    @Test
    void aNameThatAShellWouldInterpretIsRefused() {
        Shell.Result result = shell.run("millrace setup-host --root odd --server 'two words'");

        assertThat(result.err()).contains("cannot hold \"two words\"");
        assertThat(shell.folder().resolve("odd")).doesNotExist();
    }

    @Test
    void everyCommandHasAPageWithAllItsOptions() throws IOException {
        Path pages = shell.folder().resolve("host/usr/local/share/man/man1");
        for (PbsCommand command : PbsCommands.all()) {
            String page = Files.readString(pages.resolve(command.syntax().name() + ".1"))
                    .replace("\\-", "-");
            command.syntax().options().forEach(option -> assertThat(page).contains("\n" + option.written()));
        }
        assertThat(pages.resolve("millrace-agent-restart.1")).exists();
        assumeTrue(shell.run("command -v groff").status() == 0, "groff is not installed");

        Shell.Result typeset = shell.run("groff -man -ww -Tutf8 -P-cbou " + pages + "/*");

        assertThat(typeset.err()).isEmpty();
        assertThat(typeset.out())
                .contains("qsub -- /bin/sleep 30", "--first-job-id N", "qmgr -c 'print server'")
                .doesNotContain("%n", "${DEFAULT");
    }

    @Test
    void bashCompletesOptionsSubcommandsQueuesAndJobs() {
        assertThat(completions("qsub --dr")).isEqualTo("--dry-run");
        assertThat(completions("millrace import-p")).isEqualTo("import-pbs");
        assertThat(completions("qsub -q w")).isEqualTo("workq");
        assertThat(completions("qdel 1")).isEqualTo("12.head 13[].head");
        assertThat(completions("qsub fi")).isEmpty();
    }

    private static String completions(String line) {
        return shell.output("""
                qstat() { printf 'Queue: %%s\\n' workq long; }
                qselect() { printf '%%s\\n' 7.head 12.head '13[].head'; }
                COMP_LINE='%s'; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                . host/usr/local/share/bash-completion/completions/${COMP_WORDS[0]}
                $(complete -p ${COMP_WORDS[0]} | sed 's/.*-F \\([^ ]*\\).*/\\1/')
                echo "${COMPREPLY[*]}"
                """.formatted(line));
    }
}
