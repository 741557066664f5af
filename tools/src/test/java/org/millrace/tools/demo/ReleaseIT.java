package org.millrace.tools.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.Version;
import org.millrace.tools.cluster.Shell;

class ReleaseIT {
    @Test
    void theDemoRunsFromTheUnpackedTarballAndLeavesNothingBehind(@TempDir Path folder) throws Exception {
        Shell shell = Shell.in(folder, folder.resolve("unused"))
                .with("PATH", "/usr/bin:/bin")
                .with("TMPDIR", Files.createDirectory(folder.resolve("tmp")).toString());
        String top = "millrace-" + Version.MILLRACE;
        shell.output(
                "mkdir 'any where'; tar -C 'any where' -xzf '" + Shell.CHECKOUT + "/tools/target/" + top + ".tar.gz'");

        assertThat(shell.output("ls any*")).isEqualTo(top);
        assertThat(shell.output("ls any*/*/bin")).isEqualTo(shell.output("ls '" + Shell.CHECKOUT + "/bin'"));
        assertThat(shell.output("any*/*/bin/qsub --version")).startsWith("pbs_version");
        assertThat(shell.output("any*/*/bin/millrace demo"))
                .contains(
                        "Hello from ",
                        "Got choice 2, with 2 CPUs",
                        "6 squared is 36",
                        "resources_released = (n1:ncpus=2)+(n2:ncpus=2)",
                        "current_aoe = sles",
                        "Exit_status = 7");
        assertThat(shell.output("ls -A tmp")).isEmpty();
    }
}
