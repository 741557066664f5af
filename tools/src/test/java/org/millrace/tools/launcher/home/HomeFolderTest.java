package org.millrace.tools.launcher.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.tools.LaunchException;

class HomeFolderTest {
    @TempDir
    Path folder;

    private HomeFolder home() {
        return new HomeFolder(new ClusterHome(folder));
    }

    @Test
    void aPrivateFolderThatWasMadeBeforehandIsClosedToOthers() throws IOException {
        Files.setPosixFilePermissions(
                Files.createDirectory(home().scratch()), PosixFilePermissions.fromString("rwxrwxrwx"));

        home().prepare();

        assertThat(Files.getPosixFilePermissions(home().scratch()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aHomeThatEveryoneCanWriteToIsRefused() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThatThrownBy(() -> home().checkBelongsTo(Files.getOwner(folder).getName()))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining("chmod o-w");
    }

    @Test
    void aHomeWithAnotherAccountsFolderInItIsRefused() throws IOException {
        Files.createDirectory(home().scratch());
        String owner = Files.getOwner(folder).getName();

        home().checkBelongsTo(owner);

        assertThatThrownBy(() -> home().checkBelongsTo("someone-else"))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining("belongs to " + owner);
    }
}
