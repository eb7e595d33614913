# Listens on a loopback port in a sandbox, and carries every connection over stdin and stdout. It is Perl because bash
# cannot listen, and every Debian or Ubuntu image has perl-base.
#
# A frame is a kind, a connection's number, a length and that many bytes. The kinds are (o)pen, (d)ata, (e)nd of data,
# (c)lose, and from the worker (m)ore, which allows one more frame of data.
use strict;
use Socket qw(:DEFAULT IPPROTO_TCP TCP_NODELAY);
use Fcntl;

my ($port, $window, $chunk_bytes, $max_connections) = @ARGV;
$0 = 'relay';
$SIG{$_} = 'IGNORE' for qw(PIPE TERM INT HUP);
binmode $_ for *STDIN, *STDOUT;
$| = 1;

socket(my $listener, PF_INET, SOCK_STREAM, 0) or die "$!\n";
setsockopt($listener, SOL_SOCKET, SO_REUSEADDR, 1);
bind($listener, sockaddr_in($port, INADDR_LOOPBACK)) && listen($listener, 1024) or die "$!\n";
fcntl($listener, F_SETFL, O_NONBLOCK);
print "ready\n";

my (%connections, $last_id);
my $input = '';

sub send_frame { print pack('a N N/a*', $_[0], $_[1], $_[2] // '') }

sub drop {
  send_frame('c', $_[0]);
  delete $connections{ $_[0] };
}

sub accept_connection {
  accept(my $socket, $listener) or return;
  binmode $socket;
  fcntl($socket, F_SETFL, O_NONBLOCK);
  setsockopt($socket, IPPROTO_TCP, TCP_NODELAY, 1);
  $connections{ ++$last_id } = { socket => $socket, unsent => '', credit => $window };
  send_frame('o', $last_id);
}

sub read_frames {
  sysread(STDIN, $input, $chunk_bytes, length $input) or exit;
  while (length $input >= 9) {
    my ($kind, $id, $length) = unpack('a N N', $input);
    last if length $input < 9 + $length;
    my $data = substr(substr($input, 0, 9 + $length, ''), 9);
    my $connection = $connections{$id} or next;
    $connection->{unsent} .= $data if $kind eq 'd';
    $connection->{credit}++ if $kind eq 'm';
    $connection->{ending} = 1 if $kind eq 'e';
    $connection->{closing} = 1 if $kind eq 'c';
  }
}

sub serve {
  my ($id, $connection, $readable) = @_;
  my $socket = $connection->{socket};
  if (length $connection->{unsent}) {
    my $written = syswrite($socket, $connection->{unsent});
    return drop($id) if !defined $written && !$!{EAGAIN};
    substr($connection->{unsent}, 0, $written // 0, '');
  }
  if (!length $connection->{unsent}) {
    return drop($id) if $connection->{closing};
    shutdown($socket, 1) if delete $connection->{ending};
  }
  return unless vec($readable, fileno $socket, 1);
  my $read = sysread($socket, my $data, $chunk_bytes);
  return $!{EAGAIN} || drop($id) unless defined $read;
  $connection->{credit}--;
  $connection->{ended} = 1 unless $read;
  send_frame($read ? 'd' : 'e', $id, $data);
}

while (1) {
  my ($readable, $writable) = ('', '');
  vec($readable, fileno STDIN, 1) = 1;
  vec($readable, fileno $listener, 1) = 1 if keys %connections < $max_connections;
  for (values %connections) {
    vec($readable, fileno $_->{socket}, 1) = 1 if $_->{credit} > 0 && !$_->{ended};
    vec($writable, fileno $_->{socket}, 1) = 1 if length $_->{unsent};
  }
  select($readable, $writable, undef, undef) > 0 or next;
  read_frames() if vec($readable, fileno STDIN, 1);
  serve($_, $connections{$_}, $readable) for keys %connections;
  accept_connection() if vec($readable, fileno $listener, 1);
}
