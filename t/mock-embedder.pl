# An embeddings endpoint for tests, on loopback. It writes its port to ./port and each request to
# ./requests. Words of one row below mean the same. While ./mode exists, it says how to misbehave.
use strict;
use warnings;
use Digest::MD5 qw(md5);
use IO::Socket::INET;
use JSON::PP;

my %meaning;
for my $row (['car', 'automobile', 'vehicle'], ['doctor', 'physician']) {
	$meaning{$_} = $row->[0] for @$row;
}

sub vector {
	my ($text, $size) = @_;
	my @vector = (0.001) x $size;
	for my $word (lc($text) =~ /[a-z]+/g) {
		$vector[unpack('N', md5($meaning{$word} // $word)) % $size] += $meaning{$word} ? 20 : 1;
	}
	return \@vector;
}

sub answer {
	my ($request, $mode) = @_;
	return (500, '{"error":"the model is loading"}') if $mode eq 'error';
	return (200, '<html>') if $mode eq 'garbage';
	return (200, '{"data":[]}') if $mode eq 'empty';
	sleep 1 while $mode eq 'hang' && -e 'mode';
	my @texts = @{$request->{input}};
	my @data = map { { index => $_, embedding => vector($texts[$_], $mode eq 'wide' ? 300 : 256) } }
		0 .. $#texts;
	return (200, encode_json({ data => [reverse @data] }));
}

$SIG{PIPE} = 'IGNORE';
my $server = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 16) or die "listen: $!";
open my $port, '>', 'port.new' or die "port: $!";
print $port $server->sockport, "\n";
close $port;
rename 'port.new', 'port';

while (my $client = $server->accept) {
	my $head = do { local $/ = "\r\n\r\n"; <$client> } // next;
	my ($length) = $head =~ /^content-length: (\d+)/mi or next;
	read $client, my $body, $length;
	open my $log, '>>', 'requests' or die "requests: $!";
	print $log $head =~ s/\r\n/ /gr, $body, "\n";
	close $log;
	my $file;
	my $mode = open($file, '<', 'mode') ? <$file> =~ s/\s+//r : '';
	my ($status, $reply) = answer(decode_json($body), $mode);
	print $client "HTTP/1.1 $status X\r\nConnection: close\r\nContent-Length: ", length $reply,
		"\r\n\r\n", $reply;
	close $client;
}
