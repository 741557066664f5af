package org.millrace.tools.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;

class HostFilesTest {
    @Test
    void theCallersOwnClusterIsTheHostsOnlyIfItIsNamed(@TempDir Path home) throws IOException {
        Path own = Files.createDirectory(home.resolve(".millrace"));

        assertThat(HostFiles.homeFor(Map.of("HOME", home.toString())).root()).isEqualTo(ClusterHome.SYSTEM);
        assertThat(HostFiles.homeFor(Map.of("MILLRACE_HOME", own.toString())).root())
                .isEqualTo(own);
    }
}
