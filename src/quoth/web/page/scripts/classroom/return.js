document.forms[0].submit(); // The deep link goes to the platform.
