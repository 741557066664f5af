package org.millrace.tools.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.reservation.ReservationCommand;

class SendInputTest {
    private final CommandLines parser = new CommandLines(
            user -> new Identity(user, "host", user.equals("ghost") ? List.of() : List.of("staff")),
            "ada",
            "/work",
            JobNames.of("head", "host"),
            Layout.DEFAULT,
            Layout.DEFAULT.allShards());

    private CommandLines.Request parse(String line) {
        return parser.parse(line.replace('\'', '"'));
    }

    @Test
    void linesKeepTheirNumbersAndAnOversizedOneIsNotHeld() throws IOException {
        String input = "\uFEFFone\r\n\r\n  \n" + "x".repeat(200_000) + "\nlast";
        InputLines lines = new InputLines(new ByteArrayInputStream(input.getBytes(UTF_8)), 100);

        assertThat(lines.next()).contains(new InputLines.Line(1, "one\r"));
        assertThat(lines.next()).contains(new InputLines.Line(4, null));
        assertThat(lines.next()).contains(new InputLines.Line(5, "last"));
        assertThat(lines.next()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '~',
            value = {"7,", "'7.head',", "'7[2-3].host',2-3", "{'number':7},"})
    void aJobIdMayBeWrittenAsUsersTypeIt(String id, String subjobs) {
        CommandLines.Request request =
                parse("{'user':'bob','requestId':'r','command':{'type':'Hold','types':'u','job':" + id + "}}\r");

        assertThat(request.command()).isEqualTo(new JobCommand.Hold(new JobRef(7, subjobs), "u"));
        assertThat(request.caller().user()).isEqualTo("bob");
        assertThat(request.requestId()).isEqualTo("r");
    }

    @Test
    void aSubmissionsSecretsGoIntoItsPayload() {
        CommandLines.Request request =
                parse("{'command':{'type':'Submit'},'script':'echo é','environment':{'KEY':'secret'}}");

        assertThat(request.payload().script()).asString(UTF_8).isEqualTo("echo é");
        assertThat(request.payload().environment()).isEqualTo(Map.of("KEY", "secret", "PBS_O_WORKDIR", "/work"));
        assertThat(request.command()).isInstanceOfSatisfying(AdmissionCommand.Submit.class, submit -> {
            assertThat(submit.payload()).startsWith("ada/" + request.requestId() + "/");
            assertThat(submit.requests()).hasSize(1);
            assertThat(submit.toString()).doesNotContain("secret");
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'command':                                                      | not JSON
            {} {}                                                            | not JSON
            []                                                               | must be an object
            {'comand':{}}                                                    | did you mean command?
            {'command':{'type':'Hlod'}}                                      | did you mean Hold?
            {'command':{'type':'EndRun'}}                                    | own parts send EndRun
            {'command':{'type':'Terminate'}}                                 | use qterm
            {'command':{'type':'Rerun','job':'7.other'}}                     | this server is head
            {'command':{'type':'Rerun','job':{'number':-99}}}                | Unknown Job Id
            {'command':{'type':'Rerun','job':7},'script':'x'}                | only a Submit
            {'command':{'type':'Rerun','job':7},'user':'ghost'}              | no account
            {'command':{'type':'Rerun','job':7},'requestId':'a b'}           | a request id is
            {'command':{'type':'Submit'}}                                    | needs a script
            {'command':{'type':'Submit','payload':'bob/1'},'script':'x'}     | payload cannot be given
            {'command':{'type':'Submit'},'script':'x','environment':{'':''}} | cannot name a variable
            """)
    void aBadLineIsRefusedWithItsCause(String line, String cause) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.getMessage() + " " + refusal.advice())
                                .contains(cause));
    }

    @Test
    void aReservationIdMayBeWrittenAsUsersTypeIt() {
        assertThat(parse("{'command':{'type':'DeleteReservation','id':'S22.head'}}")
                        .command())
                .isEqualTo(
                        new ReservationCommand.DeleteReservation(new ReservationId(ReservationId.Sort.STANDING, 22)));
    }

    @Test
    void onlyAPartitionThatExistsIsWrittenTo() {
        assertThat(parse("{'command':{'type':'DecayUsage','partition':'pbs-default'}}")
                        .command()
                        .address())
                .isEqualTo(Address.DEFAULT_SCHEDULER);
        assertThatThrownBy(() -> parse("{'command':{'type':'DecayUsage','partition':'default'}}"))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.advice()).isEqualTo("the partitions are pbs-default"));
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> parse("[".repeat(100_000))).isInstanceOf(PbsException.class);
    }

    @Test
    void noTwoCommandsThatUsersSendShareAName() {
        assertThat(CommandLines.CODEC.schema().getField("command").schema().getTypes())
                .extracting(Schema::getName)
                .contains("Submit", "Delete", "ManageNode")
                .doesNotHaveDuplicates();
    }
}
