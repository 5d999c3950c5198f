import sys
import threading

from tournament.operations.stopping import StoppableGranian


def test_a_second_signal_may_land_at_any_step_of_handling_the_first():
    server = StoppableGranian("tournament.wsgi:application")

    def stop():
        sys.setprofile(lambda *_: server.signal_handler_interrupt())
        server.signal_handler_interrupt()
        sys.setprofile(None)
        server.main_loop_interrupt.wait()

    thread = threading.Thread(target=stop, daemon=True)
    thread.start()
    thread.join(20)
    assert not thread.is_alive()
