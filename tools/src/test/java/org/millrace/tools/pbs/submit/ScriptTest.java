package org.millrace.tools.pbs.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.pbs.submit.QsubRun.qsub;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.Limits;

class ScriptTest {
    private static final String CLEAN = "#!/bin/sh\n#PBS -N run1\n\n#PBS -l ncpus=2\necho hi\necho there\n";

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r"})
    void otherLineEndsAndAByteOrderMarkGiveTheCleanScript(String lineEnd) {
        String saved = "\ufeff" + CLEAN.replace("\n", lineEnd);

        assertThat(qsub().script(saved).storedScript()).isEqualTo(CLEAN);
        assertThat(qsub().script(saved).shown()).isEqualTo(qsub().script(CLEAN).shown());
        assertThat(qsub("job.sh").script(saved).notes()).contains("CR LF");
    }

    @Test
    void aByteOrderMarkMayComeBeforeADirective() {
        assertThat(qsub().script("\ufeff#PBS -N a\ntrue").shown()).containsEntry("Job_Name", "a");
    }

    @Test
    void aBodyFromWindowsIsMendedUnderAUnixHeader() {
        assertThat(qsub().script(CLEAN + "echo a\rb\r\necho c\r\n").storedScript())
                .isEqualTo(CLEAN + "echo a\rb\necho c\n");
    }

    @Test
    void anArchiveThatStartsLikeTextArrivesIntact() {
        byte[] typed = (CLEAN + "\u0089PNG\r\n\u001a\n\0").getBytes(ISO_8859_1);

        assertThat(qsub().script(typed).accepted().script()).isEqualTo(typed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void anAppendedArchiveArrivesIntact(String lineEnd) {
        String archive = "\u001f\u008b\0\r\n\u00ff\u00fe\r\n#PBS -N no\n\r";
        byte[] typed = (CLEAN.replace("\n", lineEnd) + archive).getBytes(ISO_8859_1);

        assertThat(qsub().script(typed).accepted().script()).isEqualTo((CLEAN + archive).getBytes(ISO_8859_1));
    }

    @Test
    void aCommentInAnotherEncodingIsKeptAsItIs() {
        byte[] typed = "# caf\u00e9\n#PBS -N a\ntrue".getBytes(ISO_8859_1);

        assertThat(qsub().script(typed).accepted().script()).isEqualTo(typed);
    }

    @Test
    void aFileThatIsNotTextIsRefused() {
        assertThat(qsub().script(CLEAN.getBytes(UTF_16)).refused(1)).contains("UTF-8", "line 1");
    }

    @Test
    void commentsAndBlanksDoNotEndTheHeader() {
        String script = "##PBS -N no\n# PBS -N no\n#SBATCH -J no\n#PBS_O_HOME is set\n\u00a0\n#PBS\n  \t#PBS -j oe  \n";

        assertThat(qsub().script(script).shown())
                .containsEntry("Job_Name", "STDIN")
                .containsEntry("Join_Path", "oe");
    }

    @Test
    void aDirectiveAfterACommandIsIgnoredWithANote() {
        String script = "#!/bin/sh\nset -e\n#PBS -l ncpus=8\n";

        assertThat(qsub().script(script).shown()).containsEntry("ncpus", "1");
        assertThat(qsub("job.sh").script(script).notes()).contains("line 3", "follows a command");
    }

    @Test
    void aBackslashContinuesADirective() {
        String script = "#PBS -l select=1:\\\nncpus=2 \\\n   -N a\\\n#PBS -j oe # not \\\n#PBS -p 3\ntrue\n";

        assertThat(qsub().script(script).shown())
                .containsEntry("ncpus", "2")
                .containsEntry("Job_Name", "a")
                .containsEntry("Join_Path", "oe")
                .containsEntry("Priority", "3");
        assertThat(qsub().script(script).storedScript()).contains("\n#ncpus=2 \\\n#   -N a");
    }

    @Test
    void thePrefixComesFromTheCommandLineThenTheEnvironment() {
        String script = "#PBS -N usual\n#A -N fromEnvironment\n#B -N fromOption\n";

        assertThat(qsub().script(script).exporting("PBS_DPREFIX", "#A").shown())
                .containsEntry("Job_Name", "fromEnvironment");
        assertThat(qsub("-C", "#B")
                        .script(script)
                        .exporting("PBS_DPREFIX", "#A")
                        .shown())
                .containsEntry("Job_Name", "fromOption");
        assertThat(qsub("-C", "").script(script).shown()).containsEntry("Job_Name", "STDIN");
    }

    @Test
    void anEmptyScriptIsStillAScript() {
        assertThat(qsub("-F", "reboot").script("").accepted().script()).isNotEmpty();
        assertThat(qsub("job.sh").script("").notes()).contains("empty");
    }

    @Test
    void aScriptMayFillTheLimitAndNoMore() {
        byte[] script = new byte[Limits.SCRIPT_BYTES + 1];
        Arrays.fill(script, (byte) 'x');

        assertThat(qsub().script(script).refused(71)).contains("16 MB");
        assertThat(qsub().script(Arrays.copyOf(script, Limits.SCRIPT_BYTES))
                        .accepted()
                        .script()
                        .length)
                .isEqualTo(Limits.SCRIPT_BYTES);
    }

    @Test
    void endlessDirectivesAreRefused() {
        assertThat(qsub().script("#PBS -N aaaaaaaaaaaaaaaa\\\n".repeat(200_000)).refused(1))
                .contains("longer than 2 MB");
    }
}
