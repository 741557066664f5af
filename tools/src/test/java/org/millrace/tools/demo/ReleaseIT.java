package org.millrace.tools.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.Version;
import org.millrace.tools.cluster.Shell;

class ReleaseIT {
    @Test
    void systemdFindsNoFaultInTheTarballsUnits(@TempDir Path folder) {
        Shell shell = Shell.in(folder, folder.resolve("unused"));
        assumeTrue(shell.run("command -v systemd-analyze").status() == 0, "systemd-analyze is not installed");
        shell.output("tar -xzf '" + Shell.CHECKOUT + "/tools/target/millrace-" + Version.MILLRACE + ".tar.gz' "
                + "--strip-components=1 --wildcards '*/systemd/*' '*/bin/millrace'");

        String complaints = shell.output("sed -i \"s|/opt/millrace|$PWD|\" systemd/*.service && "
                + "systemd-analyze verify systemd/millrace-{server,agent}.service 2>&1");

        assertThat(complaints).doesNotContain("millrace-");
    }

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
